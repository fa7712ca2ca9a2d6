module top(input key, output logic out);
  always_comb begin
    out = key;
    forever out = !out;
  end
endmodule
