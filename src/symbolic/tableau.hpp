#pragma once

#include <unordered_map>

#include "model/faults.hpp"
#include "spec/normal_form.hpp"
#include "symbolic/model_builder.hpp"

namespace hypersafe::symbolic {

/// A goal's monitor as part of a model, with one bit per temporal operator. The bit of a past operator holds a value
/// from the position before. That of a future operator is a claim about this position, guessed one step earlier, which
/// a constraint enforces. Each value is a lower bound on the truth of its subformula, which is enough in negation
/// normal form.
class Tableau {
 public:
  struct Options {
    /// Claims start at any value, so that a loop can go back to position 0.
    bool is_tight = false;
    /// A literal that faults counts as true, in place of false.
    bool trusts_faults = false;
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
  void add_part(spec::NnfId root, bool is_premise);
  ExprId value_of(spec::NnfId id, const std::unordered_map<spec::NnfId, ExprId>& values, bool is_premise);
  ExprId is_surely(spec::NnfId id, bool truth);

  ModelBuilder& whole_;
  Exprs& exprs_;
  const spec::NormalForm& form_;
  const spec::Goal& goal_;
  const Literals& literals_;
  Options options_;
  ExprId is_first_ = kTrue;
  ExprId is_consistent_ = kTrue;
  ExprId completes_ = kTrue;
  std::vector<VarId> bits_;
  std::vector<Fairness> fairness_;
};

}  // namespace hypersafe::symbolic
