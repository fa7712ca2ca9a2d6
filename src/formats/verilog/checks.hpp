#pragma once

#include "formats/verilog/registers.hpp"

namespace hypersafe::verilog {

/// Makes a design's assumptions constraints and fairness, and its assertions properties. Throws Error.
void add_checks(const Netlist& netlist, Builder& builder, Logic& logic, Clocks& clocks, Registers& registers);

}  // namespace hypersafe::verilog
