#include "engines/bdd/game.hpp"

namespace hypersafe::engines {
namespace {

/// Compassion is left out of the assumptions, and its grants are always demanded. Both only make the game harder to
/// win.
class GameSolver {
 public:
  explicit GameSolver(const BddArena& arena) : arena_(arena), reached_(arena.playable()) {}

  BddGame solve(Depth depth) const {
    BddGame game{{reached_}};
    while (game.lasting.size() <= depth) {
      const Bdd longer = arena_.always_among(game.lasting.back(), answered_into(game.lasting.back()));
      if (longer == game.lasting.back()) break;
      game.lasting.push_back(longer);
      if (!is_false(arena_.starts_outside(longer))) return game;
    }
    game.lasts = true;
    if (depth != kAnyDepth) return game;
    auto& [winning, ladders] = game.strategy;
    winning = game.lasting.back();
    ladders.resize(arena_.inner_fairness().size());
    // A ladder stays right while its positions, and the challenges that can be answered by a grant, are the same.
    std::vector<std::pair<Bdd, Bdd>> last(ladders.size());
    for (Bdd before = bddfalse; std::exchange(before, winning) != winning;) {
      for (std::size_t goal = 0; goal < ladders.size(); ++goal) {
        const Bdd granting = answered_into(winning, arena_.inner_fairness()[goal].grant) & reached_;
        if (!ladders[goal].empty() && std::pair(winning, granting) == last[goal]) continue;
        ladders[goal].clear();
        winning = attractor(winning, granting, ladders[goal]);
        last[goal] = {winning, granting};
      }
    }
    game.is_won = is_false(arena_.starts_outside(winning));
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

  /// The positions of `within` from which the inner side can force one of the `granting` challenges, unless the
  /// outer side misses one of its assumptions for ever. That is the inner part of the fixpoint of generalized
  /// reactivity (Piterman, Pnueli and Sa'ar).
  Bdd attractor(const Bdd& within, Bdd granting, BddStrategy::Ladder& ladder) const {
    Bdd won = bddfalse;
    Bdd progress = granting;
    const auto grow = [&](const Bdd& more, std::optional<std::size_t> missed) {
      if (is_false(more)) return false;
      ladder.push_back({more, missed});
      won |= more;
      // A grant often depends on the position alone, and then drops out of all later rungs.
      granting = smaller_of(granting, bdd_simplify(granting, within - won));
      progress = granting | answered_into(won);
      return true;
    };
    for (bool has_grown = true; std::exchange(has_grown, false) && won != within;) {
      while (grow(arena_.always_among(within - won, progress), {})) continue;
      for (std::size_t index = 0; index < arena_.outer_fairness().size() && won != within; ++index) {
        const BddFairness& assumption = arena_.outer_fairness()[index];
        if (assumption.request != bddtrue) continue;
        Bdd held = arena_.always_among(within - won, progress | !assumption.grant);
        for (Bdd before = bddfalse; std::exchange(before, held) != held;)
          held = arena_.always_among(held, granting | answered_into(held | won));
        has_grown |= grow(held, index);
      }
    }
    return won;
  }

  const BddArena& arena_;
  Bdd reached_;
};

}  // namespace

BddGame play_game(const BddArena& arena, Depth depth) { return GameSolver(arena).solve(depth); }

}  // namespace hypersafe::engines
