// The digest shows after 40 rounds. No solver gets that far in time, but any random run does.
module deep_hash(input clk, rst, start, input [31:0] key, output [31:0] digest);
  reg [31:0] x, y;
  reg [5:0] round;
  assign digest = round == 40 && x[3:0] == 0 ? y : 0;
  always @(posedge clk) begin
    if (rst) round <= 0;
    else if (round != 0 || start) round <= round + 1;
    x <= round == 0 ? key : x * 32'h9e3779b1 + y;
    y <= round == 0 ? 1 : {y[18:0], y[31:19]} ^ x;
  end
endmodule
