#pragma once

#include "formats/verilog/netlist/netlist.hpp"

namespace hypersafe::verilog {

/// Starts each run of a design that is checked against its own assertions with a reset.
class InitialReset {
 public:
  /// Sets `Netlist::is_resetting`, and assumes that the resets are active while that holds. Throws Error.
  InitialReset(Netlist& netlist, std::span<const ResetInput> inputs, std::size_t cycles);

  /// Once the clocks are known, this adds the registers that count their edges.
  void wait_for_clocks();

 private:
  Netlist& netlist_;
  std::size_t cycles_;
  SignalId is_resetting_ = 0;
  std::set<std::pair<SignalId, Width>> inputs_;
};

}  // namespace hypersafe::verilog
