#pragma once

#include "engines/bdd/relation.hpp"

namespace hypersafe::engines {

/// The breadth-first levels from some states, as far as they have been worked out.
struct BddLevels {
  explicit BddLevels(const Bdd& start) : levels{start}, reached(start) {}

  std::vector<Bdd> levels;
  Bdd reached;
  bool is_complete = false;
};

/// Fairness in terms of steps.
struct BddFairness {
  Bdd request;
  Bdd grant;
};

/// The states and steps that can recur on fair paths within some set. Each such state has such a step.
struct FairCore {
  Bdd states;
  Bdd steps = bddtrue;
};

/// A model as diagrams, and the fixpoints on it. A set of steps may read the state, the inputs and the next state.
class BddMachine {
 public:
  /// The expressions cannot fault.
  struct Definition {
    std::vector<ExprId> initial;
    std::vector<ExprId> steps;
    std::vector<Fairness> fairness;
    /// No set of steps reads these inputs, and no walk needs their values.
    std::vector<VarId> hidden;
  };

  /// Restarts BuDDy.
  BddMachine(Exprs& exprs, const Model& model, const VariableOrder& order, const Definition& definition)
      : BddMachine(exprs, BddEncoding(model, order), definition) {}
  /// It shares the variables of BuDDy with the other machines of that encoding.
  BddMachine(Exprs& exprs, BddEncoding shared, const Definition& definition);
  BddMachine(const BddMachine&) = delete;
  BddMachine& operator=(const BddMachine&) = delete;

  const BddEncoding encoding;
  const Bdd initial;
  std::vector<BddFairness> fairness;
  /// These states have a step to themselves, under any inputs, and no other.
  Bdd stuttering = bddfalse;

  const BddRelation& relation() const { return relation_; }
  /// No step leaves these states. From now on, what `before` says of others means nothing.
  void confine_to(const Bdd& reachable);
  Bdd after(const Bdd& steps) const;
  Bdd before(const Bdd& targets, const Bdd& steps = bddtrue) const;
  /// The inputs of a step between two states.
  Valuation with_inputs(const Valuation& from, const Valuation& to, const Bdd& steps) const;

  /// Adds a level, by the given steps; false if there is none.
  bool advance(BddLevels& search, const Bdd& steps = bddtrue) const;
  Bdd until(const Bdd& through, const Bdd& targets, const Bdd& steps = bddtrue) const;
  FairCore fair_core(const Bdd& within, const Bdd& steps = bddtrue) const;

 private:
  /// Those that stay in a state that stutters, with their inputs.
  Bdd stutters_among(const Bdd& steps) const;

  BddRelation relation_;
  Bdd reachable_ = bddtrue;
  /// The last set whose core was asked for, which its lasso needs again.
  mutable std::pair<Bdd, FairCore> last_core_;
  Bdd input_bits_ = bddtrue;
  Bdd next_bits_ = bddtrue;
  Bdd valid_inputs_;
  Bdd stays_ = bddtrue;
};

}  // namespace hypersafe::engines
