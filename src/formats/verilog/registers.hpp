#pragma once

#include "formats/verilog/clocks.hpp"

namespace hypersafe::verilog {

/// Flip-flops and latches. An asynchronous control acts in the step in which it is active: on what a register shows,
/// and on what it stores.
class Registers {
 public:
  Registers(const Netlist& netlist, Builder& builder, Logic& logic, Clocks& clocks)
      : netlist_(netlist), builder_(builder), exprs_(builder.exprs), logic_(logic), clocks_(clocks) {}

  ExprId shown(const Cell& cell, std::size_t index);
  /// Its variable.
  ExprId stored(const Cell& cell, std::size_t index);
  /// What a flip-flop takes at its next edge. It is right wherever `condition` holds.
  ExprId taken(const Cell& cell, std::size_t index, ExprId condition = kTrue);
  /// Once all else is lowered: says which assignments give the flip-flops their values.
  void add_statements();

 private:
  ExprId next(const Cell& cell, std::size_t index);
  ExprId control(const Cell& cell, const std::string& pin, std::size_t index);
  ExprId overridden(const Cell& cell, std::size_t index, ExprId usual, ExprId held);

  const Netlist& netlist_;
  Builder& builder_;
  Exprs& exprs_;
  Logic& logic_;
  Clocks& clocks_;
  std::unordered_map<const Cell*, Word> stored_;
};

}  // namespace hypersafe::verilog
