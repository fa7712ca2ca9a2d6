module fuses(output [3:0] o);
  reg [3:0] table_of_keys [0:1];
  initial begin table_of_keys[0] = 4'h3; table_of_keys[1] = 4'h5; end
  assign o = table_of_keys[1];
endmodule
module vault(input clk, input go, output [3:0] o, output [3:0] version, output passed, output reg busy);
  fuses inner(o);
  assign version = 4'h2;
  assign passed = go;
  always @(posedge clk) busy <= !busy;
endmodule
module nested(input clk, input go, output [3:0] out, output [3:0] version, output passed, output busy);
  vault u(clk, go, out, version, passed, busy);
endmodule
