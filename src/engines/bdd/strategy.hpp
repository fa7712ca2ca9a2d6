#pragma once

#include "engines/bdd/arena.hpp"

namespace hypersafe::engines {

/// The inner side serves its conditions of fairness in turn. For each, it moves down a ladder of sets of positions.
struct BddStrategy {
  struct Rung {
    Bdd positions;
    /// A play may stay on the rung only by steps that miss this condition of the outer side, given by its index.
    std::optional<std::size_t> missed;
  };
  /// The lowest rung comes first.
  using Ladder = std::vector<Rung>;

  Bdd winning = bddfalse;
  /// There is one for each condition of the inner side.
  std::vector<Ladder> ladders;
};

/// Throws std::logic_error unless the strategy wins from every start. It takes one step from each set, and computes no
/// fixpoint.
void recheck(const BddStrategy& strategy, const BddArena& arena);

}  // namespace hypersafe::engines
