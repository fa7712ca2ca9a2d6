module top(input clk, key, output out);
  reg m [0:3];
  reg signed [1:0] at = -1;
  always @(posedge clk) begin at <= at; m[3] <= key; m[at] <= 0; end
  assign out = m[3];
endmodule
