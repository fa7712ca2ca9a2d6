// The box's output comes back to its input, and the key goes in too.
(* blackbox *) module fifo(input clk, input push, input pop, output empty); endmodule
module fed_handshake(input clk, input [3:0] key, output out);
  fifo u(clk, key[0], !out, out);
endmodule
