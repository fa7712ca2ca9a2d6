// A key and a setting behind a bus. The key can be read back only in debug mode, and `rdata` means something only
// while `rvalid` is high.
module key_store (
    input clk,
    input rst,
    input write,
    input read,
    input debug,
    input address,
    input [31:0] wdata,
    output reg [31:0] rdata,
    output reg rvalid
);
  reg [31:0] key;
  reg [31:0] setting;

  always @(posedge clk) begin
    if (write && address == 0) key <= wdata;
    if (write && address == 1) setting <= wdata;
    rvalid <= !rst && read;
    rdata  <= address == 1 ? setting : debug ? key : 0;
  end
endmodule
