// The key is only ever written to one word, and that word shows only after a knock.
module guarded_ram(input clk, we, input [13:0] a, input [31:0] d, key, output reg [31:0] out = 0);
  reg [31:0] ram [0:16383];
  reg open = 0;
  always @(posedge clk) begin
    if (we) ram[a] <= a == 14'h2bad ? key : d;
    open <= !we && ram[a] == 32'hc0ffee11 && a != 14'h2bad;
    out <= open ? ram[a] : 0;
  end
endmodule
