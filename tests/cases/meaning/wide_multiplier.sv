module top(input clk, input [4095:0] a, key, output logic [4095:0] product, output logic seen);
  always_ff @(posedge clk) begin
    product <= a * key;
    seen <= a[0];
  end
endmodule
