module top(input clk, key, output out);
  reg [3:0] v = 0;
  reg [1:0] at = 0;
  always @(posedge clk) begin at <= at; v[at -: 2] <= {key, 1'b0}; end
  assign out = v[0];
endmodule
