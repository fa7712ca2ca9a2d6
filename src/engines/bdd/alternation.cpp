#include "engines/bdd/alternation.hpp"

#include "engines/bdd/challenger.hpp"
#include "engines/bdd/solver.hpp"
#include "engines/common/duels.hpp"
#include "symbolic/translation_check.hpp"

namespace hypersafe::engines {
namespace {

constexpr unsigned kGuessesBeforeGame = 4;
constexpr unsigned kGuessesAfterGame = 64;

std::optional<BddChallenger::Lasso> guess_lasso(const BddArena& arena, const BddGame& game, unsigned guesses) {
  BddChallenger challenger(arena, game);
  for (unsigned guess = 0; guess < guesses; ++guess) {
    if (std::optional<BddChallenger::Lasso> lasso = challenger.guess()) return lasso;
  }
  return {};
}

}  // namespace

Outcome settle_duel(const Task& task, const Facts& facts, Workspace& workspace) {
  workspace.method = "a game on binary decision diagrams";
  if (std::optional<GaveUp> doubt = doubt_about_faults<BddSolver>(task, facts, workspace)) return *doubt;
  const symbolic::Duel duel(workspace.context.exprs, *task.problem, facts);
  symbolic::check_translation(workspace.context, duel.model(), duel.copies(), duel.literals(), workspace.budget);
  // A candidate that leads to no trace can put off the step that leaves none.
  const auto is_live = [&](const Model* model) { return facts.of(*model).is_live && model->fairness.empty(); };
  const std::span<const Model* const> inner = std::span(task.problem->models).subspan(task.property().outer_block());
  const bool may_show_prefix = duel.ends_with_candidates() && std::all_of(inner.begin(), inner.end(), is_live);
  if (task.wants_prefix && !may_show_prefix) return GaveUp{};
  const BddArena arena(workspace.context.exprs, duel);

  // Only the game can show that a prefix is a shortest one.
  const bool seeks_prefix = task.wants_prefix || (duel.ends_with_candidates() && duel.inner().fairness.empty());
  std::optional<BddChallenger::Lasso> lasso =
      guess_lasso(arena, {}, seeks_prefix || std::getenv("HG") ? 0 : kGuessesBeforeGame);
  if (!lasso) {
    const BddGame game = play_game(arena);
    if (game.is_won) return Proved{};
    lasso = guess_lasso(arena, game, kGuessesAfterGame);
  }
  if (!lasso) {
    return GaveUp{Reason::TooWide,
                  "The inner traces cannot answer the outer ones step by step, but no guess at the outer ones was left "
                  "without an answer."};
  }
  if (!may_show_prefix) lasso->prefix.reset();
  if (task.wants_prefix && !lasso->prefix) return GaveUp{};
  return Found{duel.witness_of(lasso->run, lasso->loop, lasso->prefix)};
}

}  // namespace hypersafe::engines
