module top(input [1:0] a);
  logic [1:0] down [1:0];
  assign down = '{0: a, 1: 2'd3};
  localparam logic [3:0] MASK = '{0: 1'b1, default: 1'b0};
  always_comb assert (down[0] == a && down[1] == 3 && MASK == 1);
endmodule
