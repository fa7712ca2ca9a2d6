#include "problem/continuation.hpp"

namespace hypersafe {
namespace {

bool owes_fairness(const Task& task, const Model& model) { return task.is_fair && !model.fairness.empty(); }

bool inputs_can_repeat(const ModelFacts& facts) { return facts.is_total || facts.constrains_only_inputs; }

/// Whether the premises read only inputs and frozen variables, and stand outside the rest of the goal.
bool premises_read_only_inputs(const Exprs& exprs, const Task& task, const Facts& facts, const spec::Goal& goal) {
  if (goal.has_inner_premises || !task.may_repeat_inputs) return false;
  const std::vector<ExprId> leaves = exprs.leaves(goal.premise_atoms);
  return std::all_of(leaves.begin(), leaves.end(), [&](ExprId id) {
    const Expr leaf = exprs[id];
    const TotalModel& total = facts.total(*task.problem->models[leaf.trace()]);
    const bool is_frozen = total.model.variables[leaf.variable()].kind == Variable::Kind::Frozen;
    return is_frozen || (leaf.op != Op::Next && total.is_free[leaf.variable()]);
  });
}

}  // namespace

bool path_goes_on(const Task& task, const Facts& facts, std::size_t trace, const IsKnownLive& is_known_live) {
  const Model& model = *task.problem->models[trace];
  if (owes_fairness(task, model)) return false;
  return facts.of(model).is_live || inputs_can_repeat(facts.of(model)) || model.stutters(task.stuttering) ||
         (is_known_live && is_known_live(trace));
}

bool prefix_goes_on(const Exprs& exprs, const Task& task, const Facts& facts, const spec::Goal& goal,
                    const IsKnownLive& is_known_live) {
  if (task.property().skips_steps()) return false;
  if (task.property().kind == Property::Kind::Invariant || task.ends_with_prefix) return true;
  const std::size_t traces = task.alternates() ? task.property().outer_block() : task.problem->models.size();
  for (std::size_t trace = 0; trace < traces; ++trace) {
    const Model& model = *task.problem->models[trace];
    if (owes_fairness(task, model)) return false;
    if (task.drops_assumptions(model) || inputs_can_repeat(facts.of(model))) continue;
    // A state may have steps, but none that the premises allow.
    if (goal.has_premises() || !path_goes_on(task, facts, trace, is_known_live)) return false;
  }
  // Traces that meet invariants on inputs at one position meet them again under the same inputs.
  return !goal.has_premises() || (goal.premises_are_invariants && premises_read_only_inputs(exprs, task, facts, goal));
}

bool inputs_decide_continuation(const Exprs& exprs, const Task& task, const Facts& facts, const spec::Goal& goal) {
  const auto takes_any_inputs = [&](const Model* model) {
    return !owes_fairness(task, *model) && (task.drops_assumptions(*model) || inputs_can_repeat(facts.of(*model)));
  };
  const std::vector<const Model*>& models = task.problem->models;
  return !task.property().skips_steps() && !task.alternates() && !task.needs_lasso(goal) &&
         std::all_of(models.begin(), models.end(), takes_any_inputs) &&
         premises_read_only_inputs(exprs, task, facts, goal);
}

}  // namespace hypersafe
