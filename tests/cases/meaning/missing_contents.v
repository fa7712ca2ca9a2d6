module top(input [1:0] key, output out);
  reg rom [0:3];
  initial $readmemb("absent.bin", rom);
  assign out = rom[key];
endmodule
