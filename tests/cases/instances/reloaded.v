module vault(input clk, output [3:0] o, output reg busy);
  reg [3:0] key = 4'h9;
  always @(posedge clk) key <= 4'h9;
  assign o = key;
  always @(posedge clk) busy <= !busy;
endmodule
module reloaded(input clk, output [3:0] out, output busy);
  vault u(clk, out, busy);
endmodule
