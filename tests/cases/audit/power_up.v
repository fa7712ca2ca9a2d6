// The reset forgets `unlocked`, and `spare` does not matter.
module power_up(input clk, input rst, input [3:0] key, output [3:0] out);
  reg unlocked, idle, spare;
  always @(posedge clk) begin unlocked <= unlocked; spare <= !spare; idle <= rst || idle; end
  assign out = (unlocked && idle ? key : 4'd0) ^ {4{spare}};
endmodule
