// Shifts and adds, and stops once no bit of `factor` is left. So its latency tells the factor's length.
module multiplier (
    input clk,
    input rst,
    input start,
    input [3:0] operand,
    input [3:0] factor,
    output reg [7:0] product,
    output ready
);
  reg [7:0] addend;
  reg [3:0] remaining;
  assign ready = remaining == 0;

  always @(posedge clk)
    if (rst) remaining <= 0;
    else if (ready && start) begin
      product <= 0;
      addend <= operand;
      remaining <= factor;
    end else if (!ready) begin
      if (remaining[0]) product <= product + addend;
      addend <= addend << 1;
      remaining <= remaining >> 1;
    end
endmodule
