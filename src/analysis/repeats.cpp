#include <fmt/core.h>

#include "analysis/lint.hpp"

namespace hypersafe::analysis {

void fold_repeats(std::vector<LintFinding>& findings) {
  constexpr std::size_t kMostRepeats = 5;
  struct Repeats {
    std::size_t count = 0;
    std::size_t last_kept = 0;
  };
  std::unordered_map<std::string, Repeats> by_message;
  std::vector<LintFinding> kept;
  for (LintFinding& finding : findings) {
    if (finding.kind == LintFinding::Kind::NeverTrue) {
      Repeats& repeats = by_message[finding.message];
      if (++repeats.count > kMostRepeats) continue;
      repeats.last_kept = kept.size();
    }
    kept.push_back(std::move(finding));
  }
  for (const auto& [message, repeats] : by_message) {
    if (repeats.count > kMostRepeats)
      kept[repeats.last_kept].message += fmt::format(" (and {} more like it)", repeats.count - kMostRepeats);
  }
  findings = std::move(kept);
}

}  // namespace hypersafe::analysis
