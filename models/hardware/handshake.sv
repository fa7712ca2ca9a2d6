// A request is served after two cycles. The second assertion promises too much.
module handshake (
    input  logic clk,
    input  logic rst,
    input  logic req,
    output logic ack
);
  logic [1:0] waited;
  always_ff @(posedge clk) waited <= rst || ack || !req ? 2'd0 : waited + 2'd1;
  assign ack = waited == 2;

  default clocking @(posedge clk); endclocking
  default disable iff (rst);

  held: assume property (req && !ack |=> req);
  answered: assert property (req |-> s_eventually ack);
  at_once: assert property ($rose(req) |-> ##[0:1] ack);
  twice: cover property (ack [->2]);
endmodule
