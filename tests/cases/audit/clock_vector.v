// Both bits of `clk` are one clock on the chip, and `gated` has its clock only through a gate.
module clock_vector(input [1:0] clk, input rst, input key, output out);
  reg a, b;
  always @(posedge clk[0]) a <= !rst && !a;
  always @(posedge clk[1]) b <= !rst && !b;
  assign out = (a ^ b) & key;
endmodule

module gated(input clk, input enable, input rst, input key, output out);
  reg open;
  wire gated_clk = clk & enable;
  always @(posedge gated_clk) if (rst) open <= 0;
  assign out = open & key;
endmodule

// The reset reaches `open` only at the second edge of its clock.
module two_edges(input fast, input slow, input rst, input key, output out);
  reg synced, open, other;
  always @(posedge slow) begin synced <= rst; if (synced) open <= 0; end
  always @(negedge fast) if (rst) other <= 0;
  assign out = (open | other) & key;
endmodule
