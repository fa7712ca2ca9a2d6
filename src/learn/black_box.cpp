#include "learn/black_box.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace hypersafe::learn {

std::string shown(const std::string& symbol) {
  const auto is_unseen = [](unsigned char letter) { return letter <= ' ' || letter == 0x7F; };
  return symbol.empty() || std::any_of(symbol.begin(), symbol.end(), is_unseen) ? fmt::format("{:?}", symbol) : symbol;
}

std::string shown(const std::vector<std::string>& word) {
  std::string text;
  for (const std::string& symbol : word) text += (text.empty() ? "" : " ") + shown(symbol);
  return word.empty() ? "(the empty word)" : text;
}

}  // namespace hypersafe::learn
