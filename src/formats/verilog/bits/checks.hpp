#pragma once

#include "formats/verilog/bits/nets.hpp"

namespace hypersafe::verilog {

/// Makes a design's assumptions constraints and fairness, and its assertions properties. Throws Error or Stopped.
void add_checks(const Netlist& netlist, Nets& nets, Context& context, Model& model);
/// Once the model has its names, this gives their values to the signals that its properties name.
void resolve_mentions(Model& model);

}  // namespace hypersafe::verilog
