#include "gates/aig.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace hypersafe::gates {

Literal Aig::both(Literal a, Literal b) {
  gates.push_back({std::max(a, b), std::min(a, b)});
  return static_cast<Literal>(2 * (inputs + latches.size() + gates.size()));
}

Literal Aig::select(Literal condition, Literal then, Literal otherwise) {
  const Literal first = both(condition, then);
  return either(first, both(condition ^ 1, otherwise));
}

std::vector<std::uint32_t> Aig::gates_below(std::span<const Literal> roots) const {
  std::vector<bool> is_read(signals());
  for (const Literal root : roots) is_read[root / 2] = true;
  std::vector<std::uint32_t> found;
  for (std::size_t signal = signals(); signal-- > first_gate();) {
    if (!is_read[signal]) continue;
    found.push_back(static_cast<std::uint32_t>(signal));
    for (const Literal operand : gates[signal - first_gate()]) is_read[operand / 2] = true;
  }
  std::reverse(found.begin(), found.end());
  return found;
}

void Aig::evaluate(std::span<Lanes> by_signal) const {
  std::size_t signal = first_gate();
  for (const auto& [a, b] : gates) by_signal[signal++] = lanes_of(by_signal, a) & lanes_of(by_signal, b);
}

std::string Aig::to_aiger(bool is_ascii) const {
  std::string text =
      fmt::format("{} {} {} {} 0 {} 1{}\n", is_ascii ? "aag" : "aig", inputs + latches.size() + gates.size(), inputs,
                  latches.size(), gates.size(), constraint == kOne ? "" : " 1");
  Literal own = 0;
  for (std::size_t i = 0; i < inputs; ++i) {
    own += 2;
    if (is_ascii) text += fmt::format("{}\n", own);
  }
  for (const Literal next : latches) {
    own += 2;
    text += is_ascii ? fmt::format("{} {}\n", own, next) : fmt::format("{}\n", next);
  }
  text += fmt::format("{}\n", bad);
  if (constraint != kOne) text += fmt::format("{}\n", constraint);
  for (const auto& [a, b] : gates) {
    own += 2;
    if (is_ascii) {
      text += fmt::format("{} {} {}\n", own, a, b);
      continue;
    }
    for (Literal difference : {own - a, a - b}) {
      for (; difference >= 0x80; difference >>= 7) text += static_cast<char>(difference | 0x80);
      text += static_cast<char>(difference);
    }
  }
  for (std::size_t i = 0; i < names.size(); ++i)
    text += i < inputs ? fmt::format("i{} {}\n", i, names[i]) : fmt::format("l{} {}\n", i - inputs, names[i]);
  return names.empty() ? text : text + "b0 bad\n";
}

}  // namespace hypersafe::gates
