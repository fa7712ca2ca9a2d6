#include "base/patterns.hpp"

#include <algorithm>

namespace hypersafe {

bool matches(std::string_view pattern, std::string_view name) {
  constexpr std::string_view kSeparators = ".[]";
  // A mismatch lets the last star take one more character. No earlier star could do better.
  std::size_t after_star = std::string_view::npos;
  std::size_t taken = 0;
  std::size_t at = 0;
  for (std::size_t read = 0; read < name.size();) {
    if (at < pattern.size() && pattern[at] == '*') {
      after_star = ++at;
      taken = read;
    } else if (at < pattern.size() && pattern[at] == name[read]) {
      ++at;
      ++read;
    } else if (after_star != std::string_view::npos && kSeparators.find(name[taken]) == std::string_view::npos) {
      at = after_star;
      read = ++taken;
    } else {
      return false;
    }
  }
  return pattern.find_first_not_of('*', at) == std::string_view::npos;
}

std::string_view head_like(std::string_view path, std::string_view other) {
  std::size_t end = path.find_first_of(".[");
  for (const char c : other) {
    if ((c == '.' || c == '[') && end != std::string_view::npos) end = path.find_first_of(".[", end + 1);
  }
  return path.substr(0, end);
}

}  // namespace hypersafe
