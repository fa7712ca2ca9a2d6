module top(input logic, input key, output do);
  assign do = logic & key;
endmodule
