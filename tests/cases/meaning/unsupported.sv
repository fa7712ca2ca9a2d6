primitive same(output o, input i);
  table 0 : 0; 1 : 1; endtable
endprimitive

module top(input pub, key, output plain, through);
  same (through, key);
  assign plain = pub;
endmodule
