module vault(input logic clk, output logic [3:0] o, output logic busy);
  logic [3:0] key = 4'h9;
  assign o = key;
  always_ff @(posedge clk) busy <= !busy;
endmodule
module fused_logic(input logic clk, output logic [3:0] out, output logic busy);
  vault u(.clk, .o(out), .busy);
endmodule
