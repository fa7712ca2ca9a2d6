#include "engines/bounded/alternation/search.hpp"

#include "engines/bounded/alternation/answerer.hpp"
#include "engines/bounded/alternation/guesser.hpp"
#include "engines/common/abc_calls.hpp"
#include "engines/common/duels.hpp"
#include "symbolic/translation_check.hpp"

namespace hypersafe::engines {
namespace {

/// A lasso also has each longer stem. With each entry, the lists have those that a guesser leaves its smaller lassos
/// to.
constexpr std::array<std::size_t, 7> kStems{1, 2, 4, 8, 16, 32, 64};
constexpr std::array<std::size_t, 10> kPeriods{1, 2, 3, 4, 5, 6, 7, 8, 12, 16};
/// Where no deadline would end the search.
constexpr std::size_t kMostGuesses = 2000;

struct Attempts {
  LassoShape shape;
  std::size_t guesses = 0;
  std::unique_ptr<LassoGuesser> guesser;

  /// The shape with the least has the next guess, so none starves and small ones get the most.
  std::size_t burden() const { return (guesses + 1) * shape.size() * shape.size() * shape.period; }
};

}  // namespace

Outcome guess_outer_traces(const Task& task, const Facts& facts, Workspace& workspace) {
  workspace.method = "guesses by a SAT solver";
  const symbolic::Duel duel(workspace.context.exprs, *task.problem, facts);
  symbolic::check_translation(workspace.context, duel.model(), duel.copies(), duel.literals(), workspace.budget);
  const LoopingCircuit outer(duel, false, workspace);
  const LoopingCircuit both(duel, true, workspace);
  const InputLinks links(duel, outer, both);
  GuessAnswerer answerer(both, links, workspace.budget);

  std::vector<Attempts> open;
  for (const std::size_t stem : kStems) {
    for (const std::size_t period : kPeriods) {
      if (stem + period <= task.depth) open.push_back({{stem, period}});
    }
  }
  for (std::size_t guesses = 0; !open.empty() && (guesses < kMostGuesses || workspace.settings.has_deadline);
       ++guesses) {
    const auto next = std::min_element(open.begin(), open.end(),
                                       [](const Attempts& a, const Attempts& b) { return a.burden() < b.burden(); });
    if (!next->guesser) next->guesser = std::make_unique<LassoGuesser>(outer, next->shape, workspace.budget);
    ++next->guesses;
    const std::optional<gates::Run> guess = next->guesser->guess();
    if (!guess) {
      open.erase(next);
      continue;
    }
    const GateAnswer answer = answerer.answer(next->shape, *guess);
    if (const gates::Run* const run = std::get_if<gates::Run>(&answer)) {
      next->guesser->learn(both, links, *guess, *run);
    } else if (!std::holds_alternative<Proof>(answer)) {
      next->guesser->rule_out(*guess);
    } else {
      if (std::optional<GaveUp> doubt = doubt_about_faults<AbcSolver>(task, facts, workspace)) return *doubt;
      const Trace lasso = outer.circuit().run_of(workspace.context, guess->bits, guess->positions);
      return Found{duel.witness_of(lasso, next->shape.stem, {})};
    }
  }
  return GaveUp{Reason::TooWide, "No guess at the outer traces was shown to have no answer."};
}

}  // namespace hypersafe::engines
