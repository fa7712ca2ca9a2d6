// Two boxes that answer each other within a step. No wire leads from key to either.
(* blackbox *) module port(input clk, input go, input other, output ready); endmodule
module ring(input clk, input go, input [3:0] key, output out, output reg [3:0] held);
  wire left, right;
  port a(clk, go, right, left);
  port b(clk, go, left, right);
  assign out = left & right;
  always @(posedge clk) held <= key;
endmodule
