module top(input key, output out);
  reg open = 0;
  initial #10 open = 1;
  assign out = open & key;
endmodule
