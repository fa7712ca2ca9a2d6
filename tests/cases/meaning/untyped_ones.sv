module top(input [3:0] key, output out, typed);
  localparam MASK = '1;
  localparam logic [31:0] TYPED = '1;
  assign out = (key & MASK) > 1;
  assign typed = (key & TYPED) > 1;
endmodule
