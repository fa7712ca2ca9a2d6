module show(input k, output o); assign o = k; endmodule
module vault(input clk, we, d, output reg held = 0); always @(posedge clk) if (we) held <= d; endmodule
module top(input clk, pub, output inner, beside, stored, output reg steady = 0);
  show u(.k(pub), .o(inner));
  assign beside = pub;
  vault v(.clk(clk), .we(1'b0), .d(pub), .held(stored));
  reg last, started = 0;
  always @(posedge clk) begin last <= stored; started <= 1; steady <= started & (last ^ stored); end
endmodule
