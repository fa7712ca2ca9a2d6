// Two ways to share a bus between a secure and a normal client.

// Never leaves the bus idle. The secure client can signal to the other by making it wait: a covert channel.
module round_robin (
    input clk,
    input secure_request,
    input normal_request,
    output reg secure_grant = 0,
    output reg normal_grant = 0
);
  wire secure_wins = secure_request && (!normal_request || !secure_grant);

  always @(posedge clk) begin
    secure_grant <= secure_wins;
    normal_grant <= normal_request && !secure_wins;
  end
endmodule

// Gives each client every other cycle, used or not.
module time_slots (
    input clk,
    input secure_request,
    input normal_request,
    output reg secure_grant = 0,
    output reg normal_grant = 0
);
  reg secure_slot = 0;

  always @(posedge clk) begin
    secure_slot  <= !secure_slot;
    secure_grant <= secure_request && secure_slot;
    normal_grant <= normal_request && !secure_slot;
  end
endmodule
