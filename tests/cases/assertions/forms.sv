module forms(input logic clk, other, a, b, input logic [1:0] s);
  logic [3:0] kept = 5, gated = 0;
  always_ff @(posedge clk) begin kept <= kept; if (a) gated <= {2'b0, s}; end
  default clocking @(posedge clk); endclocking
  sequence two; a ##1 a; endsequence
  property with_local; int v; (a, v = s) |=> v == $past(s); endproperty
  property endless; a and nexttime endless; endproperty

  declared: assert property ($stable(kept));
  gate: assert property (a ##1 1 |-> $past(s, 1, a) == gated);
  ended: assert property (two.triggered |-> a && $past(a));
  not_ended: assert property (not two.triggered);
  cases: assert property (case (s) 0, 1: !s[1]; 2: s[1] && !s[0]; default: &s; endcase);
  conditional: assert property (@(posedge clk iff a) 1 |=> $past(a));
  always @(posedge clk) if (a) later: assert property (##1 a);
  locals: assert property (with_local);
  recursive: assert property (endless);
  clocks: assert property (a |=> @(posedge other) b);
  too_long: assert property (a |-> ##200000 b);
  wide: assert property (a |-> (##[1:12] b ##12 s[0]) or (##[1:30] 1));
  wide_fails: assert property (a |-> ##[1:12] b ##12 s[0]);
endmodule

module unreadable_assumption(input logic clk, a);
  property with_local; logic v; (1, v = a) |=> v; endproperty
  assume property (@(posedge clk) with_local);
  assert property (@(posedge clk) a);
endmodule

// The counter is in range only after a reset.
module needs_reset(input logic clk, rst_n);
  logic [2:0] n;
  always_ff @(posedge clk or negedge rst_n) if (!rst_n) n <= 0; else n <= n == 4 ? 0 : n + 1;
  in_range: assert property (@(posedge clk) disable iff (!rst_n) n <= 4);
endmodule

// A pulse of the reset between two edges disables the attempt, and each domain needs an edge in reset.
module two_clocks(input logic fast, slow, rst, req);
  logic ack, idle;
  always_ff @(posedge fast or posedge rst) if (rst) ack <= 0; else ack <= req;
  always_ff @(posedge slow) if (rst) idle <= 1;
  answered: assert property (@(posedge fast) disable iff (rst) req |=> ack);
  sampled: assert property (@(posedge fast) sync_accept_on (rst) req |=> ack);
  is_idle: assert property (@(posedge slow) idle);
endmodule

// The monitor of this assumption must guess.
module guessed(input logic clk, req, input logic [3:0] key, output logic [3:0] out);
  logic was = 0;
  always_ff @(posedge clk) was <= req;
  assign out = was && !req ? key : 0;
  assume property (@(posedge clk) req |=> (always req) or (req and s_eventually !req));
endmodule
