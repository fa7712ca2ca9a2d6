// Compares a guess with a key, one byte per cycle, and always takes four cycles.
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
  reg so_far = 0;
  wire matches = key[8*at+:8] == guess[8*at+:8];

  always @(posedge clk) begin
    done <= 0;
    if (start && !busy) begin
      busy <= 1;
      at <= 0;
      so_far <= 1;
    end else if (busy) begin
      at <= at + 1;
      so_far <= so_far && matches;
      if (at == 3) begin
        busy <= 0;
        done <= 1;
        equal <= so_far && matches;
      end
    end
  end
endmodule
