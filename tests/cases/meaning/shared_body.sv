module stage(input d);
  wire inner = d;
endmodule

module top(input pub, key, output first, second);
  stage a(pub);
  stage b(key);
  assign first = a.inner;
  assign second = b.inner;
endmodule
