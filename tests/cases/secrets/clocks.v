module top(input clk, key, d, output reg fell = 0, output reg slow_copy = 0, output reg counted = 0);
  reg rose = 0, half = 0;
  always @(posedge clk) begin rose <= key; half <= !half; end
  always @(negedge clk) fell <= rose;
  always @(posedge half) slow_copy <= d;
  wire gated = clk & key;
  always @(posedge gated) counted <= 1;
endmodule
