module large_parts(input clk, we, input [15:0] a, input [511:0] key, output reg ack = 0, output reg [31:0] q,
                   output reg [511:0] square);
  reg [31:0] ram [0:65535];
  always @(posedge clk) begin
    if (we) ram[a] <= key[31:0];
    q <= ram[a];
    square <= key * key / (key + 1);
    ack <= we;
  end
endmodule
