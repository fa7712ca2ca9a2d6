// Compares a guess with a key, one byte per cycle, and stops at the first byte that differs.
module compare (
    input clk,
    input start,
    input [31:0] key,
    input [31:0] guess,
    output reg done = 0,
    output reg equal = 0
);
  reg busy = 0;
  reg [1:0] at = 0;
  wire matches = key[8*at+:8] == guess[8*at+:8];

  always @(posedge clk) begin
    done <= 0;
    if (start && !busy) begin
      busy <= 1;
      at <= 0;
    end else if (busy) begin
      at <= at + 1;
      if (!matches || at == 3) begin
        busy <= 0;
        done <= 1;
        equal <= matches;
      end
    end
  end
endmodule
