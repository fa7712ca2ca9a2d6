package p;
  typedef enum logic [1:0] {IDLE, RUN = 2} state_t;
  typedef struct packed { state_t state; logic signed [2:0] n; } word_t;
  typedef union packed { word_t word; logic [4:0] bits; } either_t;
  function automatic int first(logic [3:0] v);
    for (int i = 0; i < 4; i++) if (v[i]) return i;
    return -1;
  endfunction
endpackage

interface link;
  p::word_t word;
  modport sink(input word);
endinterface

module reader #(parameter real R = 1.5) (link.sink in, output logic [4:0] out);
  assign out = {<<2{in.word}} ^ 5'(int'(R * 2));
endmodule

module top(input logic clk, rst_n, input logic [0:3] a, output wire [4:0] out, output tri1 pad);
  link l();
  reader r(.in(l), .out);
  p::either_t e;
  logic [1:0] m[2:5];
  logic held;
  assign l.word = e.word;
  bufif1 (pad, a[0], a[1]);
  for (genvar i = 0; i < 2; i++) begin : g
    wire w = a[i +: 2] inside {[1:2]};
  end
  always_latch if (g[1].w) held = $onehot(a);
  always_ff @(posedge clk or negedge rst_n)
    if (!rst_n) e.word <= '{state: p::IDLE, default: '1};
    else unique casez (a)
      4'b1???: e.bits <= 5'(p::first(a)) >>> 1;
      4'b01??: foreach (m[i]) m[i] <= m[a] + 1;
    endcase
  always @(posedge clk) assert ($past(held) || e.word.n / 2 != 1);
endmodule
