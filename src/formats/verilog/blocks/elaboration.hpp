#pragma once

#include "formats/verilog/netlist/netlist.hpp"

namespace hypersafe::verilog {

/// Fills an empty netlist with the design under `tree.top`. Throws Error, NeedsOwnBodies or Stopped.
void elaborate(Netlist& netlist, const Tree& tree, const VerilogDesign& design, Context& context);

}  // namespace hypersafe::verilog
