module inner(input clk, d, output logic q);
  always_ff @(posedge clk) begin
    logic q;
    q = 0;
  end
  assign q = d;
endmodule

module top(input clk, key, output out);
  inner u(clk, key, out);
endmodule
