module top(input clk, rst, key, output out);
  reg open = 0;
  always @(posedge clk or posedge rst) if (rst) open <= 1; else if (0) open <= 0;
  assign out = open & key;
endmodule
