module top(input en, input [1:0] d, output [1:0] out);
  reg [1:0] key;
  always @* if (en) key = d;
  assign out = en ? key : 0;
endmodule
