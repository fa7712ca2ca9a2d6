module top #(parameter WIDTH = 4) (input clk);
  always @(posedge clk) if (WIDTH > 8) assert (0);
endmodule
