#include "engines/bdd/strategy.hpp"

namespace hypersafe::engines {

// A play on a ladder either grants its condition, or at last stays on one rung, and is then unfair for the outer side.
void recheck(const BddStrategy& strategy, const BddArena& arena) {
  const auto require = [](bool holds) {
    if (!holds) throw std::logic_error("a strategy for the inner traces fails its recheck");
  };
  const auto leading_into = [&](const Bdd& positions, const Bdd& steps) {
    return arena.answered_by(steps & arena.encoding().to_next(positions));
  };
  const auto require_answers = [&](const Bdd& positions, const Bdd& challenges) {
    require(arena.always_among(positions, challenges) == positions);
  };
  require(is_false(arena.starts_outside(strategy.winning)) && strategy.ladders.size() == arena.inner_fairness().size());
  if (strategy.ladders.empty()) require_answers(strategy.winning, leading_into(strategy.winning, bddtrue));
  for (std::size_t goal = 0; goal < strategy.ladders.size(); ++goal) {
    const Bdd granting = leading_into(strategy.winning, arena.inner_fairness()[goal].grant);
    Bdd below = bddfalse;
    for (const auto& [positions, missed] : strategy.ladders[goal]) {
      const Bdd own_grants = bdd_simplify(granting, positions);
      const Bdd descending = own_grants | leading_into(below, bddtrue);
      if (missed) {
        const BddFairness& condition = arena.outer_fairness().at(*missed);
        require(condition.request == bddtrue);
        require_answers(positions, descending | !condition.grant);
        require_answers(positions, own_grants | leading_into(below | positions, bddtrue));
      } else {
        require_answers(positions, descending);
      }
      below |= positions;
    }
    require(is_false(strategy.winning - below));
  }
}

}  // namespace hypersafe::engines
