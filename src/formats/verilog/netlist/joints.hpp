#pragma once

#include "formats/verilog/netlist/netlist.hpp"

namespace hypersafe::verilog {

/// The bits of nets that are one net, as the two sides of an inout port are.
class Joints {
 public:
  explicit Joints(Netlist& netlist) : netlist_(netlist) {}

  /// Joins the bits that two values read, from the lowest on. Gives false unless both merely read signals.
  bool join(Node outer, Node inner);
  /// Moves all drivers of each net to its outermost bit, which the others then read.
  void merge_drivers();

 private:
  using Bit = std::pair<SignalId, Width>;

  Bit root_of(Bit bit) const;

  Netlist& netlist_;
  std::map<Bit, Bit> parents_;
};

}  // namespace hypersafe::verilog
