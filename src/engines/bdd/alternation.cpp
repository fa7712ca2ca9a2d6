#include "engines/bdd/alternation.hpp"

#include "engines/bdd/challenger.hpp"
#include "engines/bdd/solver.hpp"
#include "engines/common/duels.hpp"
#include "symbolic/translation_check.hpp"

namespace hypersafe::engines {
namespace {

constexpr unsigned kGuessesBeforeGame = 4;
constexpr unsigned kGuessesAfterGame = 64;
constexpr unsigned kMostLookahead = 2;

class DuelSearch {
 public:
  DuelSearch(const Task& task, const Facts& facts, Workspace& workspace, unsigned lookahead)
      : task_(task), workspace_(workspace), duel_(workspace.context.exprs, *task.problem, facts, lookahead) {
    symbolic::check_translation(workspace.context, duel_.model(), duel_.copies(), duel_.literals(), workspace.budget);
    // A candidate that leads to no trace can put off the step that leaves none.
    const auto is_live = [&](const Model* model) { return facts.of(*model).is_live && model->fairness.empty(); };
    const std::span<const Model* const> inner = std::span(task.problem->models).subspan(task.property().outer_block());
    may_show_prefix_ = duel_.ends_with_candidates() && std::all_of(inner.begin(), inner.end(), is_live);
  }

  /// Gives nothing if the game is lost and every guess is answered.
  std::optional<Outcome> run(unsigned first_guesses) const {
    if (task_.wants_prefix && !may_show_prefix_) return GaveUp{};
    const BddArena arena(workspace_.context.exprs, duel_);
    // Only the game can show that a prefix is a shortest one.
    const bool seeks_prefix = task_.wants_prefix || (duel_.ends_with_candidates() && duel_.inner().fairness.empty());
    if (std::optional<Outcome> found = guess(arena, {}, seeks_prefix ? 0 : first_guesses)) return found;
    const BddGame game = play_game(arena, task_.depth);
    if (game.is_won) {
      recheck(game.strategy, arena);
      return Proved{};
    }
    if (task_.depth != kAnyDepth && game.lasts) return seeks_prefix ? Outcome(CheckedUpTo{task_.depth}) : GaveUp{};
    return guess(arena, game, kGuessesAfterGame);
  }

 private:
  std::optional<Outcome> guess(const BddArena& arena, const BddGame& game, unsigned guesses) const {
    BddChallenger challenger(arena, game);
    while (guesses-- > 0) {
      const std::optional<BddChallenger::Lasso> lasso = challenger.guess();
      if (!lasso) continue;
      Witness witness = duel_.witness_of(lasso->run, lasso->loop, may_show_prefix_ ? lasso->prefix : std::nullopt);
      if (task_.wants_prefix && !witness.prefix) return GaveUp{};
      if (witness.answer_length() <= task_.depth) return Found{std::move(witness)};
    }
    return {};
  }

  const Task& task_;
  Workspace& workspace_;
  symbolic::Duel duel_;
  bool may_show_prefix_ = false;
};

}  // namespace

Outcome settle_duel(const Task& task, const Facts& facts, Workspace& workspace) {
  constexpr const char* kMethod = "a game on binary decision diagrams";
  workspace.method = kMethod;
  if (std::optional<GaveUp> doubt = doubt_about_faults<BddSolver>(task, facts, workspace)) return *doubt;
  for (unsigned lookahead = 0; lookahead <= kMostLookahead; ++lookahead) {
    if (lookahead != 0) workspace.method = std::string(kMethod) + ", with lookahead";
    const DuelSearch search(task, facts, workspace, lookahead);
    if (std::optional<Outcome> outcome = search.run(lookahead == 0 ? kGuessesBeforeGame : 0)) return *outcome;
  }
  return GaveUp{Reason::TooWide,
                "The inner traces cannot answer the outer ones by looking two steps ahead, but no guess at the outer "
                "ones was left without an answer."};
}

}  // namespace hypersafe::engines
