// One stage that serves a public job when asked to, and mixes the key when it is idle.
module pipeline(input clk, request, input [31:0] job, key, output [31:0] out);
  reg [31:0] stage = 0, count = 0, mixed = 0;
  reg valid = 0, debug = 0;
  assign out = valid ? stage : 0;
  always @(posedge clk) begin
    valid <= request;
    stage <= request ? job + count : key;
    mixed <= mixed ^ stage;
    // Debugging can be switched off, but never on.
    debug <= debug & request;
    count <= debug ? key : count + 1;
  end
endmodule
