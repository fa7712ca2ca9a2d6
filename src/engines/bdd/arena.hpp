#pragma once

#include "engines/bdd/machine.hpp"
#include "symbolic/duel.hpp"

namespace hypersafe::engines {

/// A duel as diagrams. A position is a state of each side. There the outer side picks a challenge, which is a step
/// after which it can go on fairly, and the inner side picks a step as its response.
///
/// A set of challenges reads a position, the next outer state, and the outer inputs that the inner side can see.
class BddArena {
 public:
  /// Restarts BuDDy.
  BddArena(Exprs& exprs, const symbolic::Duel& duel);

  /// It has all the inputs of the outer side, for walks. The inner side's variables are free in it.
  BddMachine walker;
  /// It has all steps and all fairness of both sides.
  const BddMachine both;

  const BddEncoding& encoding() const { return walker.encoding; }
  const std::vector<BddFairness>& outer_fairness() const { return outer_.fairness; }
  const std::vector<BddFairness>& inner_fairness() const { return inner_.fairness; }
  Bdd initial() const { return outer_.initial & inner_.initial; }
  /// The reachable outer states from which a fair run goes on.
  const Bdd& live() const { return live_; }
  const FairCore& outer_core() const { return outer_core_; }
  /// These are the variables of BuDDy that make up an outer state, and the rest of an outer step.
  const std::vector<int>& state_bits() const { return state_bits_; }
  const std::vector<int>& step_bits() const { return step_bits_; }

  /// Takes away the inner side's variables.
  Bdd outer_part_of(const Bdd& set) const { return bdd_exist(set, inner_set_); }
  /// The challenges to which some response makes one of these steps.
  Bdd answered_by(const Bdd& steps) const { return to_answered_.apply(steps); }
  /// Those of the positions at which every challenge is among the given ones.
  Bdd always_among(const Bdd& positions, const Bdd& challenges) const;
  /// The positions after these challenges and any responses.
  Bdd after(const Bdd& challenges) const;
  /// No play leaves these positions. Where the sides run freely, they are all pairs of what each reaches.
  Bdd playable() const;
  /// The live outer starts beside which no inner start is in the set.
  Bdd starts_outside(const Bdd& positions) const {
    return (outer_.initial & live_) - outer_part_of(inner_.initial & positions);
  }

 private:
  bool ties_steps_;
  BddMachine outer_;
  BddMachine inner_;
  std::vector<int> state_bits_;
  std::vector<int> step_bits_;
  Bdd inner_set_ = bddtrue;
  BddRelation::Schedule to_answered_;
  BddRelation::Schedule to_responses_;
  FairCore outer_core_;
  Bdd live_;
  Bdd next_live_;
};

}  // namespace hypersafe::engines
