#pragma once

#include "formats/verilog/blocks/interpreter.hpp"
#include "formats/verilog/netlist/joints.hpp"

namespace hypersafe::verilog {

Strengths strengths_of(const Primitive& primitive);
/// Assigns the outputs of a gate, or joins the nets of a `tran` or an `alias`. Throws Refusal.
void run_primitive(Graph& graph, Interpreter& interpreter, Joints& joints, const Primitive& primitive);

}  // namespace hypersafe::verilog
