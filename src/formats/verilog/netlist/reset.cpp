#include "formats/verilog/netlist/reset.hpp"

#include "formats/verilog/netlist/parts.hpp"

namespace hypersafe::verilog {

InitialReset::InitialReset(Netlist& netlist, std::span<const ResetInput> inputs, std::size_t cycles)
    : netlist_(netlist), cycles_(cycles) {
  static const Claim kAssumption{Claim::Role::Assume};
  Graph& graph = netlist.graph;
  netlist.is_resetting = graph.truth(false);
  if (inputs.empty()) return;
  netlist.is_resetting = netlist.read(is_resetting_ = netlist.add_signal({.name = kMonitorStem, .width = 1}));
  for (const auto& [name, is_active_high] : inputs) {
    const auto [id, bit] = *inputs_.insert(input_bit_named(netlist, "--reset", name)).first;
    const Node is_high = netlist.part(netlist.read(id), {bit, 1});
    netlist.checks.push_back(
        {.claim = &kAssumption,
         .fails = graph.both(netlist.is_resetting, is_active_high ? graph.invert(is_high) : is_high)});
  }
}

void InitialReset::wait_for_clocks() {
  if (inputs_.empty()) return;
  Graph& graph = netlist_.graph;
  std::vector<Edges> clocks;
  for (const auto& [id, bit, is_rising] : netlist_.clock_edges) {
    const Node level = netlist_.part(netlist_.read(id), {bit, 1});
    if (netlist_.has_sampled_clocks && !inputs_.contains({id, bit}))
      clocks.push_back({is_rising ? level : graph.invert(level)});
  }
  if (clocks.empty()) clocks.emplace_back();
  Node is_over = graph.truth(true);
  for (const Edges& edges : clocks) {
    Node has_had_edges = graph.truth(true);
    for (std::size_t count = 0; count < cycles_; ++count) {
      const Update update{.bits = {0, 1}, .data = has_had_edges, .edges = edges};
      has_had_edges = netlist_.read(
          netlist_.add_signal({.name = kMonitorStem, .width = 1, .initial = graph.truth(false), .updates = {update}}));
    }
    is_over = graph.both(is_over, has_had_edges);
  }
  netlist_.drive(is_resetting_, 0, graph.invert(is_over), {});
}

}  // namespace hypersafe::verilog
