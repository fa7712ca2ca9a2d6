module top(input clk, output reg toggled = 0);
  wire inner = clk;
  always @(posedge inner) toggled <= !toggled;
endmodule
