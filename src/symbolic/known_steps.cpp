#include "symbolic/known_steps.hpp"

#include "base/deep_stack.hpp"
#include "model/binding.hpp"
#include "problem/plan.hpp"
#include "symbolic/model_builder.hpp"

namespace hypersafe::symbolic {
namespace {

/// A known step, tried in any state. What the plan computes follows that state, so that one step stands for many.
class StepInAnyState {
 public:
  StepInAnyState(Exprs& exprs, const Slice& slice, const Plan& plan, const KnownStep& step)
      : exprs_(exprs), slice_(slice), plan_(plan), step_(step) {
    for (const Plan::Branch& branch : plan.branches) branches_[branch.leaf] = &branch;
  }

  // The model's own relation decides, so the plan cannot make a dead end look alive.
  ExprId is_unrefuted() {
    const TotalRelation& relation = slice_.total->next;
    ExprId all = kTrue;
    for (VarId id = 0; id < slice_.roles.size(); ++id) {
      if (slice_.roles[id] == Slice::Role::Dropped) continue;
      const Variable& variable = slice_.model().variables[id];
      const ExprId leaf = variable.is_input() ? variable.now : variable.next;
      const ExprId value = in_state(leaf);
      all = exprs_.both(all, variable.domain.covers(exprs_, value, value));
      if (const std::optional<TotalAssignment>& assignment = relation.assignments[id])
        all =
            exprs_.both(all, in_state(exprs_.either(assignment->fault, is_offered(exprs_, assignment->choices, leaf))));
    }
    for (const Total& constraint : relation.constraints)
      all = exprs_.both(all, in_state(exprs_.either(constraint.value, constraint.fault)));
    return all;
  }

 private:
  ExprId in_state(ExprId id) {
    return with_enough_stack(
        [&] { return binding_.bind(exprs_, id, [&](const Expr& leaf) { return value_of(leaf); }); });
  }

  ExprId value_of(const Expr& leaf) {
    const Variable& variable = slice_.model().variables[leaf.variable()];
    if (leaf.op == Op::State) return variable.now;
    const ExprId id = leaf.op == Op::Next ? variable.next : variable.now;
    if (const auto computed = plan_.computed.find(id); computed != plan_.computed.end())
      return in_state(computed->second);
    const ExprId known = exprs_.constant((leaf.op == Op::Next ? step_.next : step_.now)[leaf.variable()]);
    const std::vector<Choice>& choices = branches_.at(id)->choices;
    ExprId other = known;
    for (const Choice& choice : choices) other = exprs_.ite(choice.guard, choice.low, other);
    return in_state(exprs_.ite(is_offered(exprs_, choices, known), known, other));
  }

  Exprs& exprs_;
  const Slice& slice_;
  const Plan& plan_;
  const KnownStep& step_;
  std::unordered_map<ExprId, const Plan::Branch*> branches_;
  Binding binding_;
};

}  // namespace

ExprId may_be_dead_end(Exprs& exprs, const TotalModel& total, std::span<const KnownStep> steps) {
  const Slice slice(exprs, total, {}, {.free_as_inputs = false, .fairness = false});
  const Plan plan = plans_of(exprs, slice).second;
  const auto fails = [&](const KnownStep& step) {
    return exprs.negate(StepInAnyState(exprs, slice, plan, step).is_unrefuted());
  };
  const Valuation plainest = plainest_valuation(total.model);
  ExprId all_fail = fails({plainest, plainest});
  for (const KnownStep& step : steps) all_fail = exprs.both(all_fail, fails(step));
  return all_fail;
}

}  // namespace hypersafe::symbolic
