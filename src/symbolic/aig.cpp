#include "symbolic/aig.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace hypersafe::symbolic {

Aig::Literal Aig::both(Literal a, Literal b) {
  gates.push_back({std::max(a, b), std::min(a, b)});
  return static_cast<Literal>(2 * (inputs + latches.size() + gates.size()));
}

Aig::Literal Aig::select(Literal condition, Literal then, Literal otherwise) {
  const Literal first = both(condition, then);
  return either(first, both(condition ^ 1, otherwise));
}

std::vector<bool> Aig::evaluate(const std::vector<bool>& leaves) const {
  std::vector<bool> values;
  const auto add = [&](bool value) {
    values.push_back(value);
    values.push_back(!value);
  };
  add(false);
  for (const bool leaf : leaves) add(leaf);
  for (const auto& [a, b] : gates) add(values[a] && values[b]);
  return values;
}

std::string Aig::to_aiger(bool is_ascii) const {
  std::string text = fmt::format("{} {} {} {} 0 {} 1\n", is_ascii ? "aag" : "aig",
                                 inputs + latches.size() + gates.size(), inputs, latches.size(), gates.size());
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

}  // namespace hypersafe::symbolic
