#pragma once

#include "formats/verilog/blocks/interpreter.hpp"

namespace hypersafe::verilog {

/// Gives the signals what a clocked block has done to them. Of several edges, one whose level the block reads is an
/// asynchronous control, and the others are clocks. Throws Refusal.
void add_updates(Netlist& netlist, Interpreter& interpreter, const Edges& edges, std::size_t block, const Place& place);

}  // namespace hypersafe::verilog
