#include "formats/verilog/netlist/netlist.hpp"

namespace hypersafe::verilog {

bool Signal::has_overlapping_updates() const {
  std::vector<BitRange> ranges;
  ranges.reserve(updates.size());
  for (const Update& update : updates) ranges.push_back(update.bits);
  std::sort(ranges.begin(), ranges.end());
  const auto overlap = [](const BitRange& low, const BitRange& high) { return low.meets(high); };
  return std::adjacent_find(ranges.begin(), ranges.end(), overlap) != ranges.end();
}

std::vector<Node*> Check::sampled() {
  std::vector<Node*> all{&fails, &is_triggered};
  if (settling) all.push_back(&settling->at_tick);
  for (Node& truth : truths) all.push_back(&truth);
  std::erase_if(all, [](const Node* node) { return *node == kNoNode; });
  return all;
}

std::vector<Node> Check::nodes() const {
  std::vector<Node> all = truths;
  all.insert(all.end(), {fails, is_triggered});
  if (settling) all.insert(all.end(), {settling->at_tick, settling->owes_nothing, settling->counts});
  std::erase(all, kNoNode);
  return all;
}

char Netlist::initial_digit(SignalId id, Width bit) const {
  const Node initial = signals[id].initial;
  if (initial == kNoNode) return 'x';
  const auto [source, index] = graph.source_of({initial, bit});
  const char digit = graph.digit({source, index});
  return digit == 'z' || (graph[source].op == WordOp::Read && graph[source].number == id && index == bit) ? 'x' : digit;
}

SignalId Netlist::add_signal(Signal signal) {
  signals.push_back(std::move(signal));
  return static_cast<SignalId>(signals.size() - 1);
}

// A driver with two strengths is two drivers, each of which lets go of the other's value.
void Netlist::drive(SignalId id, Width offset, Node value, const Place& place, Strengths strengths) {
  const Width width = graph.width(value);
  const auto add = [&](Node own, Strength strength) {
    if (width != 0 && strength != Strength::HighZ)
      signals[id].drivers.push_back({Driver::Kind::Wire, {offset, width}, own, kNoNode, strength, place});
  };
  if (strengths.low == strengths.high) return add(value, strengths.low);
  const Node off = graph.floating(width, place);
  const Node floats = graph.make({WordOp::Floats, false, width, 0, 0, {value}});
  add(graph.select(graph.either(floats, value), off, graph.zeros(width)), strengths.low);
  add(graph.select(graph.either(floats, graph.invert(value)), off, graph.ones(width)), strengths.high);
}

Node Netlist::delayed(const char* stem, Node value, Node initial, const Place& place) {
  const SignalId id = add_signal({.name = stem, .width = graph.width(value), .place = place, .initial = initial});
  signals[id].drivers.push_back({Driver::Kind::Register, {0, signals[id].width}, stored(id), value});
  return read(id);
}

Node Netlist::any_constant(Width width, const Place& place) {
  const SignalId id = add_signal({.name = "$anyconst", .width = width, .place = place});
  signals[id].drivers.push_back({Driver::Kind::Register, {0, width}, stored(id), stored(id)});
  return read(id);
}

Node Netlist::first_step() {
  if (first_step_ == kNoNode) {
    const Node never = graph.truth(false);
    first_step_ = delayed("$first", never, graph.truth(true), {});
  }
  return first_step_;
}

}  // namespace hypersafe::verilog
