module top(input clk, key, output out);
  reg m [0:1];
  reg at = 0;
  always @(posedge clk) at <= !at;
  always @(posedge clk) m[at] <= key;
  always @(posedge clk) m[at] <= 0;
  assign out = m[0];
endmodule
