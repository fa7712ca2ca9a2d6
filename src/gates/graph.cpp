#include "gates/graph.hpp"

#include <algorithm>

#include "base/collections.hpp"

namespace hypersafe::gates {

Literal Graph::leaf() {
  nodes_.push_back({kZero, kZero});
  return static_cast<Literal>(2 * (nodes_.size() - 1));
}

std::vector<Literal> Graph::leaves(std::size_t count) {
  std::vector<Literal> all(count);
  for (Literal& literal : all) literal = leaf();
  return all;
}

std::uint32_t& Graph::slot_of(Literal a, Literal b) {
  const std::size_t mask = slots_.size() - 1;
  std::size_t at = ((std::uint64_t{a} << 32 | b) * 0x9e3779b97f4a7c15) >> 32 & mask;
  while (slots_[at] != 0 && (nodes_[slots_[at]][0] != a || nodes_[slots_[at]][1] != b)) at = (at + 1) & mask;
  return slots_[at];
}

// Brummayer and Biere's two-level rules that add no gate.
Literal Graph::simplify(Literal gate, Literal other) const {
  if (!is_gate(gate)) return kNoRule;
  const auto [x, y] = operands(gate);
  const bool is_negated = (gate & 1) != 0;
  if (x == (other ^ 1) || y == (other ^ 1)) return is_negated ? other : kZero;
  if (!is_negated && (x == other || y == other)) return gate;
  if (!is_gate(other)) return kNoRule;
  const auto [u, v] = operands(other);
  if ((other & 1) == 0) {
    const bool clash = x == (u ^ 1) || x == (v ^ 1) || y == (u ^ 1) || y == (v ^ 1);
    return !clash ? kNoRule : is_negated ? other : kZero;
  }
  if (!is_negated) return kNoRule;
  if ((x == u && y == (v ^ 1)) || (x == v && y == (u ^ 1))) return x ^ 1;
  if ((y == u && x == (v ^ 1)) || (y == v && x == (u ^ 1))) return y ^ 1;
  return kNoRule;
}

Literal Graph::both(Literal a, Literal b) {
  if (a < b) std::swap(a, b);
  if (b == kOne || a == b) return a;
  if (b == kZero || a == (b ^ 1)) return kZero;
  if (const Literal simpler = simplify(a, b); simpler != kNoRule) return simpler;
  if (const Literal simpler = simplify(b, a); simpler != kNoRule) return simpler;
  if (2 * gates_ > slots_.size()) {
    slots_.assign(4 * slots_.size(), 0);
    for (std::uint32_t signal = 1; signal < nodes_.size(); ++signal) {
      if (is_gate(2 * signal)) slot_of(nodes_[signal][0], nodes_[signal][1]) = signal;
    }
  }
  std::uint32_t& slot = slot_of(a, b);
  if (slot == 0) {
    slot = static_cast<std::uint32_t>(nodes_.size());
    nodes_.push_back({a, b});
    ++gates_;
  }
  return 2 * slot;
}

Literal Graph::select(Literal condition, Literal then, Literal otherwise) {
  if (then == otherwise) return then;
  const Literal first = both(condition, then);
  return either(first, both(condition ^ 1, otherwise));
}

Literal Graph::agree(std::span<const Literal> a, std::span<const Literal> b) {
  Literal all = kOne;
  for (std::size_t i = 0; i < a.size(); ++i) all = both(all, differ(a[i], b[i]) ^ 1);
  return all;
}

Image Graph::add(const Aig& source, std::span<const Literal> inputs, std::span<const Literal> latches) {
  Image image;
  image.by_signal.reserve(source.signals());
  append(image.by_signal, inputs);
  append(image.by_signal, latches);
  for (const auto& [a, b] : source.gates) image.by_signal.push_back(both(image(a), image(b)));
  return image;
}

void Graph::export_to(Aig& target, std::span<const Literal> roots, Image& image) const {
  std::vector<bool> is_read(signals());
  for (const Literal root : roots) is_read[root / 2] = true;
  for (std::size_t signal = signals(); signal-- > 1;) {
    if (!is_read[signal]) continue;
    for (const Literal operand : nodes_[signal]) is_read[operand / 2] = true;
  }
  image.by_signal.resize(signals());
  for (std::uint32_t signal = 1; signal < signals(); ++signal) {
    if (is_read[signal] && is_gate(2 * signal))
      image.by_signal[signal] = target.both(image(nodes_[signal][0]), image(nodes_[signal][1]));
  }
}

}  // namespace hypersafe::gates
