module top(input [7:0] v);
  function automatic int lowest(logic [7:0] bits);
    for (int i = 0; i < 8; i++) if (bits[i]) return i;
    return 8;
  endfunction
  logic [3:0] zeros, ones;
  always_comb begin
    zeros = 0;
    while (zeros < 8 && !v[zeros[2:0]]) zeros++;
    ones = 0;
    foreach (v[i]) begin
      if (!v[i]) continue;
      ones += 1;
    end
    assert (lowest(v) == zeros && ones == $countones(v));
  end
endmodule
