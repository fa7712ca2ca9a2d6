module two_rams(input clk, we, sel, input [11:0] a, input [31:0] d, key, output reg [31:0] out, bus, part);
  reg [31:0] plain [0:4095];
  reg [31:0] vault [0:4095];
  reg [31:0] k;
  always @(posedge clk) begin
    if (we) plain[a] <= d;
    if (we) vault[a] <= key;
    k <= key;
    out <= plain[a];
    bus <= sel ? vault[a] : d;
    part <= sel ? k : plain[a];
  end
endmodule
