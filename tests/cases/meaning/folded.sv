module top;
  typedef union packed { logic signed [2:0] number; logic [2:0] bits; } either_t;
  localparam either_t MINUS_TWO = 3'b110;
  localparam logic [4:0] WIDER = MINUS_TWO.number;
  localparam struct packed signed { logic high, low; } MINUS_ONE = '{1, 1};
  localparam logic [3:0] ONES = MINUS_ONE;
  localparam logic [3:0] PAIR = outer(2'd1);
  function automatic logic [3:0] outer(logic [1:0] low);
    return inner(low);
  endfunction
  function automatic logic [3:0] inner(logic [1:0] low);
    logic [1:0][1:0] own = '{0: low, 1: 2'd2};
    return own;
  endfunction
  always_comb assert (WIDER == 5'b11110 && ONES == 15 && PAIR == 4'b1001 && outer(2'd0) == 4'b1000);
endmodule
