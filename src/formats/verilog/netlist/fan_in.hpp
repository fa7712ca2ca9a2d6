#pragma once

#include <set>

#include "formats/verilog/netlist/netlist.hpp"

namespace hypersafe::verilog {

/// Finds the bits that values are computed from within a step, before the updates have become drivers. It stops at
/// registers, and does not tell the bits of an arithmetic operator apart.
class FanIn {
 public:
  FanIn(const Netlist& netlist, bool passes_latches) : netlist_(netlist), passes_latches_(passes_latches) {}

  void add(Node value);
  /// These are the bits of signals that were met.
  const std::vector<std::pair<SignalId, BitRange>>& reads() const { return reads_; }

 private:
  void enter(Node node, const BitRange& bits);
  void expand(Node node, const BitRange& bits);
  /// Enters the bits of `node` that lie within `wanted`, given that the node stands at `place`.
  void enter_overlap(Node node, const BitRange& place, const BitRange& wanted);

  const Netlist& netlist_;
  bool passes_latches_;
  std::set<std::pair<Node, BitRange>> seen_;
  std::vector<std::pair<Node, BitRange>> pending_;
  std::vector<std::pair<SignalId, BitRange>> reads_;
};

}  // namespace hypersafe::verilog
