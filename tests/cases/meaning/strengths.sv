module top(input a, b, enable);
  wire weak_loses;
  assign (weak0, weak1) weak_loses = a;
  assign weak_loses = enable ? b : 1'bz;
  wand both;
  assign both = a;
  assign both = b;
  always_comb assert (weak_loses == (enable ? b : a) && both == (a & b));
endmodule
