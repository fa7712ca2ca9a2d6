#include "formats/verilog/netlist/fan_in.hpp"

namespace hypersafe::verilog {

void FanIn::add(Node value) {
  for (enter(value, {0, netlist_.graph.width(value)}); !pending_.empty();) {
    const auto [node, bits] = pending_.back();
    pending_.pop_back();
    expand(node, bits);
  }
}

void FanIn::enter(Node node, const BitRange& bits) {
  if (seen_.emplace(node, bits).second) pending_.emplace_back(node, bits);
}

void FanIn::enter_overlap(Node node, const BitRange& place, const BitRange& wanted) {
  const Width begin = std::max(place.offset, wanted.offset);
  if (place.meets(wanted)) enter(node, {begin - place.offset, std::min(place.end(), wanted.end()) - begin});
}

void FanIn::expand(Node node, const BitRange& bits) {
  const Graph& graph = netlist_.graph;
  const Operation& own = graph[node];
  if (own.op == WordOp::Slice) return enter(own.operands[0], {own.offset + bits.offset, bits.width});
  if (own.op == WordOp::Read) {
    reads_.emplace_back(own.number, bits);
    for (const Driver& driver : netlist_.signals[own.number].drivers) {
      if (driver.kind == Driver::Kind::Wire || (driver.kind == Driver::Kind::Latch && passes_latches_))
        enter_overlap(driver.value, driver.bits, bits);
    }
  } else if (own.op == WordOp::Concatenate) {
    for (auto [part, start] = graph.part_at(node, bits.offset); start < bits.end();
         start += graph.width(own.operands[part++]))
      enter_overlap(own.operands[part], {start, graph.width(own.operands[part])}, bits);
  } else {
    const bool is_bitwise = own.op >= WordOp::Invert && own.op <= WordOp::Select;
    for (const Node operand : own.operands)
      enter(operand, is_bitwise && graph.width(operand) == own.width ? bits : BitRange{0, graph.width(operand)});
  }
}

}  // namespace hypersafe::verilog
