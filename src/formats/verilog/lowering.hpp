#pragma once

#include "formats/read.hpp"
#include "formats/verilog/netlist.hpp"

namespace hypersafe::verilog {

/// Throws Error or Stopped.
Model model_of(Context& context, Places& places, const VerilogDesign& design, const Netlist& netlist);

}  // namespace hypersafe::verilog
