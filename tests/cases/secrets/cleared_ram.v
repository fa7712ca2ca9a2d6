// A word is shown right after 0 was written to it. As a secret, it then has any value unless it held 0 before.
module cleared_ram(input clk, input [11:0] a, output reg [31:0] out = 0);
  reg [31:0] ram [0:4095];
  reg [11:0] last;
  reg ready = 0;
  always @(posedge clk) begin
    ram[a] <= 0;
    last <= a;
    ready <= 1;
    if (ready) out <= ram[last];
  end
endmodule
