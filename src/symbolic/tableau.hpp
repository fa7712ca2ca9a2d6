#pragma once

#include <map>
#include <unordered_map>

#include "model/faults.hpp"
#include "spec/normal_form.hpp"
#include "symbolic/model_builder.hpp"

namespace hypersafe::symbolic {

/// A goal's monitor as part of a model, with one bit per temporal operator. The bit of a past operator holds a value
/// from the position before. That of a future operator is a claim about this position, made one step earlier, which
/// a constraint enforces. Each value is a lower bound on the truth of its subformula, which is enough in negation
/// normal form.
///
/// A claim is guessed only where the formula leaves a choice about the future. Elsewhere it is made exactly if it is
/// needed, so the monitor of a leak question is deterministic, and random runs and simple invariants get on with it.
class Tableau {
 public:
  struct Options {
    /// Claims start at any value, so that a loop can go back to position 0.
    bool is_tight = false;
    /// A literal that faults counts as true, in place of false.
    bool trusts_faults = false;
    /// In any other step, the monitor stands still.
    ExprId is_position = kTrue;
  };
  /// Each literal of the goal, in terms of the model.
  using Literals = std::unordered_map<spec::NnfId, Total>;

  Tableau(ModelBuilder& whole, const spec::NormalForm& form, const spec::Goal& goal, const Literals& literals,
          Options options);

  /// A step keeps all claims.
  ExprId is_consistent() const { return is_consistent_; }
  /// A step claims nothing of the next position but premises.
  ExprId completes() const { return completes_; }
  const std::vector<VarId>& bits() const { return bits_; }
  /// No Until is postponed for ever.
  const std::vector<Fairness>& fairness() const { return fairness_; }

  /// Adds the bits to tell that a literal faults where the goal may ask for it. That holds wherever one matters.
  ExprId add_fault_watch();

 private:
  struct Demand {
    ExprId when = kFalse;
    /// Every run that meets the goal makes it.
    bool is_certain = false;
  };

  void add_part(spec::NnfId root);
  void stand_still_between_positions(std::size_t first_assignment);
  /// Passes a demand on to the operands. False if that would take a choice.
  bool pass_on(spec::NnfId id, Demand demand);
  void pass_on_until(spec::NnfId id, Demand demand);
  void add_demand(spec::NnfId id, Demand demand);
  void enforce(ExprId when, spec::NnfId id);
  VarId add_bit(std::optional<Value> start);
  void owe(spec::NnfId id, ExprId is_owed);
  ExprId value_of(spec::NnfId root);
  ExprId guess_value(spec::NnfId id);
  ExprId is_surely(spec::NnfId id, bool truth);

  ModelBuilder& whole_;
  Exprs& exprs_;
  const spec::NormalForm& form_;
  const spec::Goal& goal_;
  const Literals& literals_;
  Options options_;
  std::vector<bool> looks_ahead_;
  /// These are of the part that is being added.
  bool is_premise_ = false;
  std::map<spec::NnfId, Demand> demands_;
  std::unordered_map<spec::NnfId, ExprId> values_;
  ExprId is_first_ = kTrue;
  ExprId is_consistent_ = kTrue;
  ExprId completes_ = kTrue;
  std::vector<VarId> bits_;
  std::vector<Fairness> fairness_;
};

}  // namespace hypersafe::symbolic
