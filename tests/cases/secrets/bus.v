module driver(input en, d, inout line); assign line = en ? d : 1'bz; endmodule
module top(input sel, pub, key, inout pad, output out, from_pad);
  wire line;
  driver a(sel, key, line);
  driver b(!sel, pub, line);
  assign out = line;
  assign pad = sel ? key : 1'bz;
  assign from_pad = pad;
endmodule
