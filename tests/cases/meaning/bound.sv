module watch(input [1:0] n);
  always_comb assert (n != 3);
endmodule

module top(input clk);
  logic [1:0] count = 0;
  always_ff @(posedge clk) count <= count + 1;
endmodule

bind top watch w(.n(count));
