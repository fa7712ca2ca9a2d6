#include "model/abstract_relation.hpp"

#include "base/collections.hpp"
#include "model/faults.hpp"

namespace hypersafe {
namespace {

/// Overflow is left out: without a range, a constraint on sums may overflow in candidates that it is meant to refute.
bool may_fault_without_overflow(const Exprs& exprs, std::span<const ExprId> roots) {
  const std::vector<ExprId> nodes = exprs.below(roots);
  return std::any_of(nodes.begin(), nodes.end(), [&](ExprId id) {
    const Expr node = exprs[id];
    const auto is_fault = [&](ExprId operand) { return exprs[operand].op == Op::Fault; };
    if (node.op == Op::Ite && is_overflow_test(exprs[node.args[0]].op)) return false;
    return std::any_of(node.operands().begin(), node.operands().end(), is_fault);
  });
}

}  // namespace

ValueSet offered_values(AbstractEvaluator& evaluator, std::span<const Choice> choices) {
  ValueSet all;
  for (const Choice& choice : choices) {
    const AbstractEvaluator::Scope scope(evaluator);
    if (!evaluator.assume_true(choice.guard)) continue;
    const ValueSet low = evaluator.values(choice.low);
    const ValueSet high = choice.low == choice.high ? low : evaluator.values(choice.high);
    if (low.empty() || high.empty()) continue;
    all = all | (choice.low == choice.high ? low : low.hull().hull(high.hull()));
  }
  return all;
}

AbstractRelation::AbstractRelation(Exprs& exprs, const Model& model, const Relation& relation,
                                   std::vector<ExprId> asked)
    : model_(model),
      relation_(relation),
      is_initial_(&relation == &model.initial),
      assignment_of_(model.variables.size()),
      may_fault_(model.variables.size()),
      constraint_may_fault_(may_fault_without_overflow(exprs, relation.constraints)),
      evaluator_(exprs, roots(exprs, std::move(asked))) {
  for (const Variable& variable : model.variables) declared_.push_back(ValueSet::of(variable.domain));
  for (const Assignment& assignment : relation.assignments) {
    const std::vector<ExprId> parts = assignment.exprs();
    assignment_of_[assignment.target] = &assignment;
    may_fault_[assignment.target] =
        std::any_of(parts.begin(), parts.end(), [&](ExprId part) { return exprs[part].may_fault(); });
  }
  for (VarId id = 0; id < model.variables.size(); ++id) {
    has_wide_unassigned_ |= assignment_of_[id] == nullptr && model.variables[id].domain.bits() > 1;
  }
}

std::vector<ExprId> AbstractRelation::roots(Exprs& exprs, std::vector<ExprId> asked) {
  FaultAnalysis faults(exprs);
  for (const ExprId constraint : relation_.constraints)
    unrefuted_.push_back(exprs.negate(faults.is(constraint, false)));
  append(asked, unrefuted_);
  append(asked, relation_.exprs());
  for (VarId id = 0; id < model_.variables.size(); ++id) asked.push_back(chosen_leaf(id));
  return asked;
}

ExprId AbstractRelation::chosen_leaf(VarId variable) const {
  const Variable& declared = model_.variables[variable];
  return is_initial_ || declared.is_input() ? declared.now : declared.next;
}

void AbstractRelation::start(const Box& from, std::size_t spare_work) {
  evaluator_.start(
      [&](const Expr& leaf) { return (leaf.op == Op::State && !is_initial_ ? from : declared_)[leaf.variable()]; },
      spare_work);
}

// Twice, because a later condition may bound what an earlier one reads.
bool AbstractRelation::assume_all(std::span<const ExprId> conditions) {
  const auto pass = [&] {
    return std::all_of(conditions.begin(), conditions.end(), [&](ExprId id) { return evaluator_.assume_true(id); });
  };
  return pass() && (conditions.size() < 2 || pass());
}

bool AbstractRelation::take_offers_or_fault(Box* offers) {
  for (const Assignment& assignment : relation_.assignments) {
    const VarId target = assignment.target;
    const ValueSet offer = offered_values(evaluator_, assignment.choices);
    if (offers != nullptr) (*offers)[target] = (*offers)[target] | (offer & declared_[target]);
    if (evaluator_.assume(chosen_leaf(target), offer)) continue;
    // An assignment that faults refutes nothing. `declared_` may fill some gaps of the domain.
    const bool may_escape = !offer.within(declared_[target]) || model_.variables[target].domain.has_gaps();
    if (!may_fault_[target] && !may_escape) return false;
  }
  return true;
}

bool AbstractRelation::keep_unrefuted() { return assume_all(unrefuted_) && take_offers_or_fault(nullptr); }

bool AbstractRelation::gather_needs(Box& needed) {
  if (const AbstractEvaluator::Scope scope(evaluator_); constraint_may_fault_ && assume_all(unrefuted_))
    take_offers_or_fault(&needed);
  if (!assume_all(relation_.constraints) || !take_offers_or_fault(&needed) || !assume_all(relation_.constraints))
    return false;
  if (has_wide_unassigned_ && !evaluator_.assume_by_cases(relation_.constraints)) return false;
  for (VarId id = 0; id < needed.size(); ++id) {
    const bool is_chosen_here = !is_initial_ || !model_.variables[id].is_input();
    if (assignment_of_[id] == nullptr && is_chosen_here) needed[id] = needed[id] | chosen(id);
  }
  return true;
}

bool AbstractRelation::keep_allowed() {
  const auto takes_offer = [&](const Assignment& assignment) {
    return evaluator_.assume(chosen_leaf(assignment.target), offered_values(evaluator_, assignment.choices));
  };
  return std::all_of(relation_.assignments.begin(), relation_.assignments.end(), takes_offer) &&
         assume_all(relation_.constraints);
}

bool AbstractRelation::keep_leading_to(VarId variable, Value value) {
  if (!evaluator_.assume(chosen_leaf(variable), ValueSet::of(value))) return false;
  const Assignment* assignment = assignment_of_[variable];
  if (assignment == nullptr || assignment->choices.size() != 1) return true;
  const Choice& only = assignment->choices[0];
  return only.low != only.high || evaluator_.assume(only.low, ValueSet::of(value));
}

}  // namespace hypersafe
