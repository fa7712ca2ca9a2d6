#pragma once

#include <random>

#include "engines/bdd/game.hpp"
#include "engines/bdd/walk.hpp"

namespace hypersafe::engines {

/// Guesses fair lassos of the outer side, and checks each against all runs of the inner side. A guess is a random walk
/// that keeps every candidate for the inner run from winning the game, and brings them all as near to their end as it
/// can.
class BddChallenger {
 public:
  struct Lasso {
    Trace run;
    std::size_t loop = 0;
    /// It is set if so many steps leave no candidate, and no fewer steps of any fair run do.
    std::optional<std::size_t> prefix;
  };

  /// A game that was not played gives no guidance.
  BddChallenger(const BddArena& arena, const BddGame& game);

  /// Gives a lasso beside which the inner side has no fair run, if this guess finds one.
  std::optional<Lasso> guess();

 private:
  /// Narrows a set that is not empty to one value of each of these variables of BuDDy.
  Bdd at_random(Bdd set, std::span<const int> bits);
  Bdd best_challenges(const Bdd& positions) const;
  Bdd step_at(const Trace& run, std::size_t position) const;
  Lasso closed(BddWalk walk) const;
  bool is_answered(const Lasso& lasso) const;

  const BddArena& arena_;
  const BddMachine& both_;
  const BddEncoding& encoding_;
  /// Each set of positions has the next, and the more of them the candidates are kept out of, the better.
  std::vector<Bdd> shunned_;
  /// The game is lost from these starts, within so many steps; that is 0 if it is not known.
  Bdd starts_;
  std::size_t fewest_steps_ = 0;
  /// The seed is fixed, so that every run makes the same guesses.
  std::mt19937_64 random_;
};

}  // namespace hypersafe::engines
