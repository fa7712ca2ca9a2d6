module top(input clk, key, output out, never);
  reg [1:0] n = 0;
  always @(posedge clk) n <= n + 1;
  assign out = n == 2 && key;
  assign never = 0;
endmodule
