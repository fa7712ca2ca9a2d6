module drop(input clk, input d, output q); assign q = 0; endmodule
module top(input clk, pub, key, output from_pub, from_key);
  drop a(.clk(clk), .d(pub), .q(from_pub));
  drop b(.clk(clk), .d(key), .q(from_key));
endmodule
