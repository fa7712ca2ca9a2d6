#include "engines/bdd/game.hpp"

namespace hypersafe::engines {
namespace {

/// Compassion is left out of the assumptions, and its grants are always demanded. Both only make the game harder to
/// win.
class GameSolver {
 public:
  explicit GameSolver(const BddArena& arena) : arena_(arena), reached_(arena.initial() & arena.live()) {
    if (std::getenv("HR"))
      reached_ = arena.live();
    else
      for (Bdd level = reached_; !is_false(level); reached_ |= level)
        level = arena.after(smaller_of(level, reached_)) - reached_;
    if (std::getenv("HV")) fprintf(stderr, "both %d\n", bdd_nodecount(reached_));
    for (const BddFairness& condition : arena.outer_fairness()) {
      if (condition.request == bddtrue) assumptions_.push_back(condition.grant);
    }
  }

  BddGame solve() const {
    BddGame game{{reached_}};
    for (;;) {
      const Bdd longer = arena_.always_among(game.lasting.back(), answered_into(game.lasting.back()));
      if (longer == game.lasting.back()) break;
      game.lasting.push_back(longer);
      if (!is_false(arena_.starts_outside(longer))) return game;
    }
    game.winning = game.lasting.back();
    for (Bdd before = bddfalse; std::exchange(before, game.winning) != game.winning;) {
      for (const BddFairness& condition : arena_.inner_fairness())
        game.winning = attractor(game.winning, condition.grant);
    }
    game.is_won = is_false(arena_.starts_outside(game.winning));
    return game;
  }

 private:
  /// No play leaves the reachable positions, so the set may be anything outside them. But it then no longer ties the
  /// two sides together, which costs more than a modest saving gains.
  Bdd answered_into(const Bdd& positions, const Bdd& steps = bddtrue) const {
    constexpr int kWorthwhileSaving = 32;
    const Bdd simple = bdd_simplify(positions, reached_);
    const Bdd targets = bdd_nodecount(simple) < bdd_nodecount(positions) / kWorthwhileSaving ? simple : positions;
    return arena_.answered_by(steps & arena_.encoding().to_next(targets));
  }

  /// The positions of `within` from which the inner side can force a step that grants this and stays there, unless the
  /// outer side misses one of its assumptions for ever. That is the inner part of the fixpoint of generalized
  /// reactivity (Piterman, Pnueli and Sa'ar).
  Bdd attractor(const Bdd& within, const Bdd& grant) const {
    const Bdd granting = answered_into(within, grant);
    Bdd won = bddfalse;
    Bdd progress = granting;
    const auto grow = [&](const Bdd& more) {
      if (is_false(more - won)) return false;
      won |= more;
      progress = granting | answered_into(won);
      return true;
    };
    for (bool has_grown = true; std::exchange(has_grown, false) && won != within;) {
      while (grow(arena_.always_among(within - won, progress))) continue;
      for (auto assumption = assumptions_.begin(); assumption != assumptions_.end() && won != within; ++assumption) {
        Bdd held = within;
        for (Bdd before = bddfalse; std::exchange(before, held) != held;)
          held = arena_.always_among(held, progress | (answered_into(held) - *assumption));
        has_grown |= grow(held);
      }
    }
    return won;
  }

  const BddArena& arena_;
  Bdd reached_;
  /// The outer side makes one of the challenges of each again and again.
  std::vector<Bdd> assumptions_;
};

}  // namespace

BddGame play_game(const BddArena& arena) { return GameSolver(arena).solve(); }

}  // namespace hypersafe::engines
