#include "formats/verilog/netlist/joints.hpp"

namespace hypersafe::verilog {

Joints::Bit Joints::root_of(Bit bit) const {
  for (auto parent = parents_.find(bit); parent != parents_.end(); parent = parents_.find(bit)) bit = parent->second;
  return bit;
}

bool Joints::join(Node outer, Node inner) {
  const Graph& graph = netlist_.graph;
  for (Width index = 0; index < std::min(graph.width(outer), graph.width(inner)); ++index) {
    const Graph::Bit one = graph.source_of({outer, index});
    const Graph::Bit other = graph.source_of({inner, index});
    if (graph[one.node].op != WordOp::Read || graph[other.node].op != WordOp::Read) return false;
    Bit kept = root_of({graph[one.node].number, one.index});
    Bit joined = root_of({graph[other.node].number, other.index});
    if (netlist_.signals[joined.first].is_input) std::swap(kept, joined);
    if (kept == joined) continue;
    if (netlist_.signals[joined.first].is_input) return false;
    parents_[joined] = kept;
  }
  return true;
}

void Joints::merge_drivers() {
  Graph& graph = netlist_.graph;
  std::vector<std::pair<SignalId, Driver>> moved;
  for (auto first = parents_.begin(); first != parents_.end();
       first = parents_.lower_bound({first->first.first + 1, 0})) {
    const SignalId id = first->first.first;
    Signal& signal = netlist_.signals[id];
    for (Driver driver : std::exchange(signal.drivers, {})) {
      const auto [whole, bits] = std::pair(driver.value, driver.bits);
      for (Width bit = bits.offset; bit < bits.end(); ++bit) {
        const Bit root = root_of({id, bit});
        // What a latch stores belongs to its own signal.
        if (driver.kind != Driver::Kind::Wire)
          signal.failure =
              graph.unsupported(1, {driver.place, "hypersafe cannot read a latch on a net with two sides"});
        driver.bits = {root.second, 1};
        driver.value = graph.slice(whole, bit - bits.offset, 1);
        moved.emplace_back(
            root.first, Driver{Driver::Kind::Wire, driver.bits, driver.value, kNoNode, driver.strength, driver.place});
      }
    }
  }
  for (const auto& [id, driver] : moved) netlist_.signals[id].drivers.push_back(driver);
  for (const auto& [bit, parent] : parents_) {
    const auto [root, index] = root_of(bit);
    const Signal& signal = netlist_.signals[bit.first];
    if (signal.failure != kNoNode) netlist_.signals[root].failure = signal.failure;
    netlist_.drive(bit.first, bit.second, graph.slice(netlist_.read(root), index, 1), signal.place);
  }
}

}  // namespace hypersafe::verilog
