#include "formats/verilog/netlist/clocks.hpp"

#include <fmt/core.h>

#include <boost/algorithm/string.hpp>

#include "base/collections.hpp"
#include "base/deep_stack.hpp"
#include "formats/verilog/graph/views.hpp"
#include "formats/verilog/netlist/fan_in.hpp"
#include "formats/verilog/netlist/parts.hpp"

namespace hypersafe::verilog {
namespace {

constexpr std::size_t kMostWaves = 64;

/// Such a property counts steps, so an undriven clock is taken for the input that it was meant to be.
bool has_unclocked_property(const Netlist& netlist) {
  return std::any_of(netlist.checks.begin(), netlist.checks.end(), [](const Check& check) {
    return check.claim->property != nullptr && !check.claim->is_assumption() && check.edges.empty();
  });
}

}  // namespace

void tie_clocks(Netlist& netlist, std::span<const std::string> groups) {
  std::set<std::pair<SignalId, Width>> named;
  for (const std::string& group : groups) {
    std::vector<std::string> names;
    boost::split(names, group, boost::is_any_of(","));
    const auto [first, first_bit] = input_bit_named(netlist, "--clock", boost::trim_copy(names[0]));
    netlist.clock_edges.emplace(first, first_bit, true);
    for (const std::string& name : names) {
      const auto [id, bit] = input_bit_named(netlist, "--clock", boost::trim_copy(name));
      if (!named.emplace(id, bit).second) throw Error(fmt::format("--clock names '{}' twice", name));
      if (id == first && bit == first_bit) continue;
      netlist.signals[id].has_tied_bits = true;
      netlist.drive(id, bit, netlist.part(netlist.read(first), {first_bit, 1}), netlist.signals[id].place);
    }
  }
}

Clocks::Clocks(Netlist& netlist) : netlist_(netlist), graph_(netlist.graph) {
  Edges edges;
  for (const Signal& signal : netlist.signals) {
    for (const Update& update : signal.updates) append(edges, update.edges);
  }
  for (const Check& check : netlist.checks) append(edges, check.edges);
  sort_unique(edges);
  decide(edges);
  for (const Node edge : netlist.has_sampled_clocks ? edges : Edges()) depth_of(edge);
  note_input_edges(edges);
}

// A clock that only the user has named, since it is gated everywhere, keeps the rise that it was given.
void Clocks::note_input_edges(const Edges& edges) {
  decltype(netlist_.clock_edges) used;
  for (const Node edge : edges) {
    if (edge == kGlobalClock) continue;
    const auto [bit, is_rising] = origin_of(edge);
    const Operation& source = graph_[bit.node];
    if (source.op != WordOp::Read || !netlist_.signals[source.number].is_top_input) continue;
    netlist_.clock_edges.erase({source.number, bit.index, true});
    used.emplace(source.number, bit.index, is_rising);
  }
  netlist_.clock_edges.merge(used);
}

std::pair<Graph::Bit, bool> Clocks::origin_of(Node edge) const {
  Graph::Bit bit{edge, 0};
  bool is_rising = true;
  // The bound ends a ring of wires.
  for (std::size_t hops = 0; hops < graph_.size(); ++hops) {
    bit = graph_.source_of(bit);
    const Operation& own = graph_[bit.node];
    if (own.op == WordOp::Invert) {
      bit.node = own.operands[0];
      is_rising = !is_rising;
      continue;
    }
    if (own.op != WordOp::Read || netlist_.signals[own.number].is_named_secret(bit.index)) break;
    const std::vector<Driver>& drivers = netlist_.signals[own.number].drivers;
    const auto drives = [&](const Driver& driver) { return driver.bits.contains(bit.index); };
    const auto driver = std::find_if(drivers.begin(), drivers.end(), drives);
    if (std::count_if(driver, drivers.end(), drives) != 1 || driver->kind != Driver::Kind::Wire) break;
    bit = {driver->value, bit.index - driver->bits.offset};
  }
  return {bit, is_rising};
}

void Clocks::decide(const Edges& edges) {
  std::optional<std::pair<Graph::Bit, bool>> clock;
  bool is_single = true;
  for (const Node edge : edges) {
    if (edge == kGlobalClock) continue;
    const auto origin = origin_of(edge);
    if (graph_[origin.first.node].op == WordOp::Constant) continue;
    is_single &= origin == clock.value_or(origin);
    clock = origin;
  }
  if (!clock) return;
  const Graph::Bit bit = clock->first;
  const Operation& source = graph_[bit.node];
  const Signal* const signal = source.op == WordOp::Read ? &netlist_.signals[source.number] : nullptr;
  const auto covers = [&](const auto& own) { return own.bits.contains(bit.index); };
  const bool is_public_input = signal != nullptr && (signal->is_input || has_unclocked_property(netlist_)) &&
                               !signal->box && !signal->is_named_secret(bit.index) &&
                               std::none_of(signal->drivers.begin(), signal->drivers.end(), covers) &&
                               std::none_of(signal->updates.begin(), signal->updates.end(), covers);
  netlist_.has_sampled_clocks =
      !is_single || !is_public_input || contains(edges, kGlobalClock) || acts_between_edges(bit);
  if (netlist_.has_sampled_clocks) return;
  netlist_.sole_clock = {source.number, bit.index};
  netlist_.is_clock_rising = clock->second;
}

/// A latch or a reset that follows the clock's level acts between its edges.
bool Clocks::acts_between_edges(const Graph::Bit& clock) const {
  FanIn fan_in(netlist_, true);
  for (const Signal& signal : netlist_.signals) {
    for (const Driver& driver : signal.drivers) {
      if (driver.kind == Driver::Kind::Latch) fan_in.add(driver.value);
    }
    for (const Update& update : signal.updates) {
      for (const Update::Control& control : update.controls) fan_in.add(control.is_active);
    }
  }
  return std::any_of(fan_in.reads().begin(), fan_in.reads().end(), [&](const auto& read) {
    return read.first == graph_[clock.node].number && read.second.contains(clock.index);
  });
}

std::size_t Clocks::depth_of(Node edge) {
  // A clock that depends on itself meets this entry.
  if (const auto [known, is_new] = depths_.try_emplace(edge, 0); !is_new || edge == kGlobalClock) return known->second;
  FanIn fan_in(netlist_, false);
  fan_in.add(edge);
  std::size_t depth = 0;
  for (const auto& [id, bits] : fan_in.reads()) {
    netlist_.signals[id].is_clock_source = true;
    for (const Update& update : netlist_.signals[id].updates) {
      for (const Node own : update.bits.meets(bits) ? update.edges : Edges())
        depth = std::max(depth, 1 + with_enough_stack([&] { return depth_of(own); }));
    }
  }
  return depths_[edge] = std::min(depth, kMostWaves);
}

std::optional<bool> Clocks::end_each_step(const Edges& edges) const {
  if (edges.empty() || edges == Edges{kGlobalClock}) return true;
  if (netlist_.has_sampled_clocks) return {};
  return std::any_of(edges.begin(), edges.end(), [&](Node edge) {
    return edge == kGlobalClock || graph_[origin_of(edge).first.node].op != WordOp::Constant;
  });
}

// The level that is remembered is that before the last wave. An edge that comes even later, through an open latch or
// from a clock that depends on itself, is then not lost: it is seen in the next step, and takes in this step's data.
const std::vector<Node>& Clocks::ticks_of(Node edge) {
  const auto [known, is_new] = ticks_.try_emplace(edge);
  if (!is_new) return known->second;
  if (edge == kGlobalClock) return known->second = {graph_.invert(netlist_.first_step())};
  const auto level_in = [&](std::size_t wave) {
    return graph_.make({WordOp::InView, false, 1, view_of_clocks(wave), 0, {edge}});
  };
  const std::size_t depth = depth_of(edge);
  // It starts as high, so that step 0 has no edge in wave 0.
  const Node high = graph_.truth(true);
  Node before = netlist_.delayed("$level", level_in(depth), high, {});
  for (std::size_t wave = 0; wave <= depth; before = level_in(wave++))
    known->second.push_back(graph_.both(level_in(wave), graph_.invert(before)));
  return known->second;
}

Node Clocks::taken_in(std::size_t wave, Node value, const Place& place) {
  const Width width = graph_.width(value);
  if (graph_.constant_value(value)) return value;
  if (wave != 0) return graph_.make({WordOp::InView, false, width, view_of_data(wave), 0, {value}});
  const auto [known, is_new] = samples_.try_emplace(value);
  if (is_new) known->second = netlist_.delayed("$sampled", value, graph_.zeros(width), place);
  return known->second;
}

}  // namespace hypersafe::verilog
