#pragma once

#include "formats/verilog/netlist/netlist.hpp"

namespace hypersafe::verilog {

/// All of a small design becomes gates, so that traces can show every signal. Of a large one, only the cone of the
/// wanted signals and of its own checks does. Throws Error or Stopped.
Model model_of(Context& context, const VerilogDesign& design, const Netlist& netlist);

}  // namespace hypersafe::verilog
