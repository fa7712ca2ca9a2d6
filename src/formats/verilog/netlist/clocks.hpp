#pragma once

#include "formats/verilog/netlist/netlist.hpp"

namespace hypersafe::verilog {

/// Each group is a list of inputs, whose first then drives the others. Throws Error.
void tie_clocks(Netlist& netlist, std::span<const std::string> groups);

/// What a step is. If all storage is clocked by one edge of one input, a step is that edge. Otherwise the clocks are
/// sampled: an edge is a change from one step to the next, and happens in one of the waves of views.hpp.
class Clocks {
 public:
  /// Notes its decision in the netlist. The signals must still have their updates.
  explicit Clocks(Netlist& netlist);

  /// Whether these edges end every step, or none. Nothing if they must be sampled.
  std::optional<bool> end_each_step(const Edges& edges) const;
  /// For each wave in which the edge can happen, whether it has done so since the step before.
  const std::vector<Node>& ticks_of(Node edge);
  /// What an edge in this wave takes in.
  Node taken_in(std::size_t wave, Node value, const Place& place);

 private:
  /// The bit that an edge comes from, past wires and inverters, and whether it is that bit's rise.
  std::pair<Graph::Bit, bool> origin_of(Node edge) const;
  void decide(const Edges& edges);
  void note_input_edges(const Edges& edges);
  bool acts_between_edges(const Graph::Bit& clock) const;
  /// The number of registers in a row that the clock is derived through.
  std::size_t depth_of(Node edge);

  Netlist& netlist_;
  Graph& graph_;
  std::map<Node, std::size_t> depths_;
  std::map<Node, std::vector<Node>> ticks_;
  std::map<Node, Node> samples_;
};

}  // namespace hypersafe::verilog
