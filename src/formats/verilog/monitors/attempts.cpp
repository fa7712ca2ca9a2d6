#include "formats/verilog/monitors/attempts.hpp"

#include "base/collections.hpp"

namespace hypersafe::verilog {
namespace {

constexpr std::size_t kRoundsOfLoop = 3;

using Letter = std::function<bool(std::size_t)>;

/// Goes down a term that fails at the letter, or else one that has a strong loop, to the innermost sequence to blame.
std::optional<std::uint32_t> part_to_blame(Terms& terms, Terms::Id id, const Letter* letter) {
  const auto is_to_blame = [&](Terms::Id own) {
    return own > Terms::kTrue &&
           (letter != nullptr ? terms.progress(own, *letter) == Terms::kFalse : terms[own].has_strong_loop);
  };
  std::optional<std::uint32_t> part;
  while (true) {
    const Terms::Term& term = terms[id];
    if (term.kind == Terms::Kind::SomeMatch || term.kind == Terms::Kind::EveryMatch) part = term.part;
    // What an `s_eventually` waits for is its first operand, and its second has the place of the whole.
    if (term.kind == Terms::Kind::Release && letter == nullptr) return terms[term.operands[1]].part;
    const auto inner = std::find_if(term.operands.begin(), term.operands.end(), is_to_blame);
    if (inner == term.operands.end()) return part;
    id = *inner;
  }
}

}  // namespace

AttemptFinder::AttemptFinder(Terms terms, Terms::Id property, std::span<const Place> parts)
    : terms_(std::move(terms)), property_(property), parts_(to_vector(parts)) {}

std::optional<Attempt> AttemptFinder::operator()(const std::vector<std::vector<bool>>& steps,
                                                 std::optional<std::size_t> loop) const try {
  Terms terms = terms_;
  const auto span_of = [&](std::optional<std::uint32_t> part) { return part ? parts_[*part].span() : Span(); };
  const std::size_t period = steps.size() - loop.value_or(steps.size());
  // Of the attempts that have the same left to do, the earliest stands for all.
  std::map<Terms::Id, std::size_t> starts;
  for (std::size_t step = 0; step < steps.size() + kRoundsOfLoop * period; ++step) {
    const std::vector<bool>& truths =
        steps[step < steps.size() ? step : steps.size() - period + (step - steps.size()) % period];
    if (!truths[0]) continue;
    if (truths[1] && step < steps.size()) starts.try_emplace(property_, step);
    const Letter letter = [&](std::size_t condition) -> bool { return truths[2 + condition]; };
    std::optional<Attempt> failed;
    for (const auto& [left, start] : std::exchange(starts, {})) {
      const Terms::Id next = terms.progress(left, letter);
      if (next == Terms::kFalse && (!failed || start < failed->start))
        failed = {start, step, span_of(part_to_blame(terms, left, &letter))};
      if (next > Terms::kTrue) starts[next] = std::min(start, starts.try_emplace(next, start).first->second);
    }
    if (failed) return failed;
  }
  std::optional<Attempt> endless;
  for (const auto& [left, start] : starts) {
    if (loop && terms[left].has_strong_loop && (!endless || start < endless->start))
      endless = {start, {}, span_of(part_to_blame(terms, left, nullptr))};
  }
  return endless;
} catch (const TooManyStates&) {
  return {};
}

}  // namespace hypersafe::verilog
