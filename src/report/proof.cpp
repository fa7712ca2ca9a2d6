#include "report/proof.hpp"

#include <fmt/format.h>

#include "base/collections.hpp"

namespace hypersafe::report {
namespace {

/// The words of a memory are named once, with their number.
std::vector<std::string> with_words_folded(std::span<const std::string> names) {
  const auto stem_of = [](const std::string& name) {
    return name.ends_with(']') ? name.substr(0, name.rfind('[')) : name;
  };
  std::vector<std::string> folded;
  while (!names.empty()) {
    const std::string stem = stem_of(names[0]);
    const auto end =
        std::find_if(names.begin(), names.end(), [&](const std::string& name) { return stem_of(name) != stem; });
    const auto words = static_cast<std::size_t>(end - names.begin());
    folded.push_back(words == 1 ? names[0] : fmt::format("{} ({} words)", stem, fmt::group_digits(words)));
    names = names.subspan(words);
  }
  return folded;
}

std::vector<std::string> lines_of(std::span<const NameList> lists) {
  constexpr std::size_t kMostNames = 6;
  std::vector<std::string> lines;
  for (const NameList& list : lists) {
    const std::vector<std::string> names = with_words_folded(*list.names);
    if (names.empty()) continue;
    const std::size_t shown = std::min(names.size(), kMostNames);
    const std::string rest = shown == names.size() ? "" : fmt::format(" and {} more", names.size() - shown);
    lines.push_back(fmt::format("{}: {}{}.", list.heading, fmt::join(std::span(names).first(shown), ", "), rest));
  }
  return lines;
}

}  // namespace

std::vector<NameList> lists_of(const LeakRoles& roles) {
  return {{"public_inputs", "Public at every step", &roles.public_inputs},
          {"public_starts", "Public at the start", &roles.public_starts},
          {"choices", "The model's own choices", &roles.choices},
          {"in_doubt", "Of doubtful role", &roles.in_doubt}};
}

std::vector<NameList> lists_of(const LeakProof& proof) {
  return {{"reached", "The secret can reach", &proof.reached},
          {"shown_equal", "Shown to be equal in both runs", &proof.shown_equal},
          {"conditionally_equal", "Shown to be equal under a condition", &proof.conditionally_equal},
          {"out_of_reach", "Out of the secret's reach, and so equal", &proof.out_of_reach}};
}

std::vector<NameList> lists_of(const RegistersSoFar& registers) {
  return {{"equal", "Already proved equal in both runs", &registers.equal},
          {"reached", "The last registers that the secret is known to reach", &registers.reached}};
}

std::vector<std::string> summary_of(RegistersSoFar registers) {
  std::reverse(registers.reached.begin(), registers.reached.end());
  for (std::vector<std::string>* names : {&registers.equal, &registers.reached})
    std::erase_if(*names, [](const std::string& name) { return name.starts_with('$'); });
  return lines_of(lists_of(registers));
}

std::vector<std::string> summary_of(const LeakProof& proof) {
  std::vector<std::string> lines;
  if (proof.reached.empty() && proof.shown_equal.empty() && proof.conditionally_equal.empty())
    lines.emplace_back("The secret reaches no register.");
  append(lines, lines_of(lists_of(proof)));
  return lines;
}

std::vector<std::string> summary_of(const LeakRoles& roles) { return lines_of(lists_of(roles)); }

}  // namespace hypersafe::report
