#pragma once

#include "model/abstract_evaluator.hpp"
#include "model/model.hpp"

namespace hypersafe {

/// A set of values for each variable.
using Box = std::vector<ValueSet>;

ValueSet offered_values(AbstractEvaluator& evaluator, std::span<const Choice> choices);

/// A model's initial or next relation, on sets of values.
class AbstractRelation {
 public:
  /// `asked` are further expressions that `evaluator()` is to know.
  AbstractRelation(Exprs& exprs, const Model& model, const Relation& relation, std::vector<ExprId> asked = {});

  /// Looks at the states in `from`, with any inputs and any new values. The initial relation ignores `from`.
  void start(const Box& from, std::size_t spare_work = 0);
  /// Keeps the candidates that nothing refutes; false if there is none. Past an assignment that faults, a candidate
  /// may be lost.
  bool keep_unrefuted();
  /// Keeps the candidates that meet the constraints, and adds to `needed` what the declarations must allow for them to
  /// stay what they are, steps or faults. False if there is none.
  bool gather_needs(Box& needed);
  /// Keeps the steps, or the initial states; false if there is none.
  bool keep_allowed();
  /// Keeps the steps that give `variable` this new value; false if there is none.
  bool keep_leading_to(VarId variable, Value value);
  /// The new value of a state variable, or the value of an input.
  ValueSet chosen(VarId variable) { return evaluator_.values(chosen_leaf(variable)); }

  AbstractEvaluator& evaluator() { return evaluator_; }

 private:
  ExprId chosen_leaf(VarId variable) const;
  std::vector<ExprId> roots(Exprs& exprs, std::vector<ExprId> asked);
  bool take_offers_or_fault(Box* offers);
  bool assume_all(std::span<const ExprId> conditions);

  const Model& model_;
  const Relation& relation_;
  bool is_initial_;
  Box declared_;
  std::vector<const Assignment*> assignment_of_;
  std::vector<bool> may_fault_;    ///< by variable, in the expressions of its assignment
  std::vector<ExprId> unrefuted_;  ///< per constraint: it is true, or it faults
  bool constraint_may_fault_;
  bool has_wide_unassigned_ = false;
  AbstractEvaluator evaluator_;
};

}  // namespace hypersafe
