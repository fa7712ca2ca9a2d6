#pragma once

#include "engines/bdd/machine.hpp"
#include "symbolic/duel.hpp"

namespace hypersafe::engines {

/// A duel as diagrams. A position is a state of each side. There the outer side picks a challenge, which is a step
/// after which it can go on fairly, and the inner side picks a step as its response.
///
/// A challenge has only what the outer side chooses: its inputs, and the next values that it does not compute.
class BddArena {
 public:
  /// Restarts BuDDy.
  BddArena(Exprs& exprs, const symbolic::Duel& duel);

  /// The inner side's variables are free in it.
  BddMachine outer;
  /// Its fairness starts with that of the outer side.
  const BddMachine both;

  std::span<const BddFairness> inner_fairness() const {
    return std::span(both.fairness).subspan(outer.fairness.size());
  }
  /// The reachable outer states from which a fair run goes on.
  const Bdd& live() const { return live_; }
  const FairCore& outer_core() const { return outer_core_; }
  /// It has each live state with each of its challenges.
  const Bdd& challenges() const { return challenges_; }
  /// These are the variables of BuDDy that make up an outer state, and a challenge.
  const std::vector<int>& state_bits() const { return state_bits_; }
  const std::vector<int>& challenge_bits() const { return challenge_bits_; }

  /// Takes away the inner side's variables.
  Bdd outer_part_of(const Bdd& set) const { return bdd_exist(set, inner_set_); }
  Bdd as_challenges(const Bdd& outer_steps) const { return to_challenges_.apply(outer_steps); }
  /// The positions and challenges to which some response makes one of these steps.
  Bdd answered_by(const Bdd& steps) const { return to_answered_.apply(steps); }
  /// Those of the positions at which every challenge is among the given ones.
  Bdd always_among(const Bdd& positions, const Bdd& challenges) const {
    return positions - bdd_appex(positions & challenges_, challenges, bddop_diff, challenge_set_);
  }
  /// The live outer starts beside which no inner start is in the set.
  Bdd starts_outside(const Bdd& positions) const {
    return (outer.initial & live_) - outer_part_of(both.initial & positions);
  }

 private:
  std::vector<int> state_bits_;
  std::vector<int> challenge_bits_;
  Bdd challenge_set_ = bddtrue;
  Bdd inner_set_ = bddtrue;
  BddRelation::Schedule to_challenges_;
  BddRelation::Schedule to_answered_;
  FairCore outer_core_;
  Bdd live_;
  Bdd challenges_;
};

}  // namespace hypersafe::engines
