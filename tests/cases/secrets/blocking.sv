module top(input [1:0] a, output reg [1:0] out);
  reg [1:0] key;
  always @* begin key = a; out = key; end
endmodule
