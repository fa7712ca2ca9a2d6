`define WIDEN(v) u8_t'(v)
typedef logic signed [3:0] s4_t;
typedef logic [7:0] u8_t;

module top(input s4_t s);
  wire [7:0] part = s[3:0];
  wire [7:0] cast = u8_t'(s);
  wire [7:0] mixed = s + 8'd0;
  wire [7:0] by_macro = `WIDEN(s);
  always_comb begin
    assert (part[7:4] == 0);
    assert (cast[7:4] == {4{s[3]}});
    assert (mixed[7:4] == 0);
    assert (by_macro == cast);
  end
endmodule
