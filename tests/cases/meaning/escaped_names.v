module hold(input clk, d, output reg q = 0);
  always @(posedge clk) q <= d;
endmodule

module top(input clk, pub, key, output first, second);
  reg [1:0] v = 0;
  reg \u.q = 0, \v[0] = 0;
  hold u(clk, pub, first);
  always @(posedge clk) begin
    \u.q <= key;
    \v[0] <= key;
    v <= {2{pub}};
  end
  assign second = \u.q & \v[0] ;
endmodule
