module top(input [3:0] key, output [3:0] out);
  assign out = key ^ (out >> 1);
endmodule
