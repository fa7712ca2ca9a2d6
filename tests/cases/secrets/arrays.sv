module top(input clk, rst, input [3:0] d, input [7:4] high, output [3:0] second, output low_bit);
  logic [3:0] words [1:2];
  always @(posedge clk or posedge rst)
    if (rst) begin words[1] <= 0; words[2] <= 0; end
    else begin words[1] <= d; words[2] <= d; end
  assign second = words[2];
  assign low_bit = high[4];
endmodule
