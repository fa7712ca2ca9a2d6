#include "engines/bdd/challenger.hpp"

#include <bit>

namespace hypersafe::engines {

using Role = BddEncoding::Role;

BddChallenger::BddChallenger(const BddArena& arena, const BddGame& game)
    : arena_(arena),
      both_(arena.both),
      encoding_(arena.encoding()),
      starts_(arena.starts_outside(game.lasting.back())) {
  for (const Bdd& positions : game.lasting) shunned_.push_back(encoding_.to_next(positions));
  shunned_.push_back(encoding_.to_next(game.strategy.winning));
  if (is_false(starts_)) {
    starts_ = arena.starts_outside(game.strategy.winning);
  } else {
    fewest_steps_ = game.lasting.size() - 1;
  }
}

Bdd BddChallenger::at_random(Bdd set, std::span<const int> bits) {
  for (const int bit : bits) {
    const Bdd narrower = set & (random_() % 2 == 0 ? bdd_ithvar(bit) : bdd_nithvar(bit));
    if (!is_false(narrower)) set = narrower;
  }
  return set;
}

/// All the positions have one outer state.
Bdd BddChallenger::best_challenges(const Bdd& positions) const {
  const Bdd all = arena_.outer_part_of(arena_.walker.relation().among(arena_.outer_part_of(positions)) &
                                       encoding_.to_next(arena_.live()));
  const auto keeping_out_of = [&](const Bdd& shunned) {
    return all - arena_.outer_part_of(arena_.answered_by(positions & all & shunned));
  };
  const auto best = std::partition_point(shunned_.begin(), shunned_.end(),
                                         [&](const Bdd& shunned) { return is_false(keeping_out_of(shunned)); });
  return best == shunned_.end() ? bddfalse : keeping_out_of(*best);
}

Bdd BddChallenger::step_at(const Trace& run, std::size_t position) const {
  return arena_.outer_part_of(encoding_.cube_of(run[position], Role::Now) &
                              encoding_.cube_of(run[position], Role::Input) &
                              encoding_.cube_of(run[position + 1], Role::Next));
}

BddChallenger::Lasso BddChallenger::closed(BddWalk walk) const {
  walk.go_to(arena_.live(), arena_.outer_core().states);
  walk.loop_in(arena_.outer_core());
  return {walk.trace(), walk.loop().value()};
}

// Where the lasso passes a state twice, its steps also make up other runs, and an answer to any of them counts.
bool BddChallenger::is_answered(const Lasso& lasso) const {
  Bdd steps = bddfalse;
  for (std::size_t position = 0; position + 1 < lasso.run.size(); ++position) steps |= step_at(lasso.run, position);
  BddLevels search(arena_.initial() & arena_.outer_part_of(encoding_.cube_of(lasso.run[0], Role::Now)));
  while (both_.advance(search, steps)) continue;
  return !is_false(both_.fair_core(search.reached, steps).states);
}

std::optional<BddChallenger::Lasso> BddChallenger::guess() {
  constexpr std::size_t kSpareSteps = 16;
  if (is_false(starts_)) return {};
  const Bdd start = at_random(starts_, arena_.state_bits());
  BddWalk walk(arena_.walker, start);
  Bdd positions = start & arena_.initial();
  for (std::size_t steps = 0; steps <= fewest_steps_ + kSpareSteps; ++steps) {
    if (is_false(positions) || steps == fewest_steps_ ||
        (steps > fewest_steps_ && std::has_single_bit(steps - fewest_steps_))) {
      Lasso lasso = closed(walk);
      if (is_false(positions) && steps != 0 && steps == fewest_steps_) lasso.prefix = steps;
      if (is_false(positions) || !is_answered(lasso)) return lasso;
    }
    const Bdd challenges = best_challenges(positions);
    if (is_false(challenges)) break;
    walk.step_into(bddtrue, at_random(challenges, arena_.step_bits()));
    positions = arena_.after(positions & step_at(walk.trace(), steps));
  }
  return {};
}

}  // namespace hypersafe::engines
