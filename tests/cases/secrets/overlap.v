module top(input a, key, output reg out);
  always @* (* parallel_case *) case (1'b1)
    a: out = 0;
    a && key: out = 1;
    default: out = 0;
  endcase
endmodule
