#pragma once

#include "formats/verilog/netlist/reset.hpp"

namespace hypersafe::verilog {

/// Once all blocks have run: decides what a step is, makes registers of the updates and of the variables that nothing
/// assigns, and ties the checks to their clocks. Throws Error or Stopped.
void add_storage(Netlist& netlist, InitialReset& reset);

}  // namespace hypersafe::verilog
