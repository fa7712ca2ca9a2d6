module top(input clk, rst, key, output out);
  reg m [0:3];
  reg [2:0] at = 4;
  always @(posedge clk or posedge rst)
    if (rst) m[0] <= 0;
    else begin m[0] <= key; m[at] <= 0; end
  assign out = m[0];
endmodule
