// A toy cipher behind a bus. Address 0 is the key, 1 the text, 2 the result and 3 the status. Writing the text starts
// eight rounds, but in `fast` mode the block stops once the state's low byte is 0.
module cipher_block (
    input clk,
    input rst_n,
    input write,
    input fast,
    input [1:0] address,
    input [15:0] wdata,
    output reg [15:0] rdata,
    output ready,
    output reg bad_write
);
  reg [15:0] key, state, result;
  reg [3:0] rounds;
  assign ready = rounds == 0;
  wire is_last = rounds == 1 || (fast && state[7:0] == 0);

  always @(posedge clk or negedge rst_n)
    if (!rst_n) begin
      {key, state, result, rounds, rdata, bad_write} <= 0;
    end else begin
      bad_write <= write && address >= 2;
      rdata <= address == 2 ? result : address == 3 ? {15'd0, ready} : 16'd0;
      if (write && address == 0) key <= wdata;
      if (write && address == 1) begin
        state  <= wdata;
        rounds <= 8;
      end else if (!ready) begin
        state  <= {state[12:0], state[15:13]} + key;
        rounds <= is_last ? 4'd0 : rounds - 4'd1;
        if (is_last) result <= state;
      end
    end
endmodule
