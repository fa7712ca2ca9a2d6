#include "problem/assumptions.hpp"

namespace hypersafe {

AssumptionsInFormula::AssumptionsInFormula(Exprs& exprs, const Task& source)
    : problem_(*source.problem), task_(source) {
  task_.problem = &problem_;
  ExprId assumed = kTrue;
  for (unsigned trace = 0; trace < problem_.models.size(); ++trace) {
    const Model& model = *problem_.models[trace];
    if (!source.drops_assumptions(model)) continue;
    for (const ExprId assumption : model.next.constraints)
      assumed = exprs.both(assumed, exprs.on_trace(assumption, trace));
    Model& unconstrained = unconstrained_.try_emplace(&model, model).first->second;
    unconstrained.next.constraints.clear();
    unconstrained.has_assumptions = false;
    problem_.models[trace] = &unconstrained;
  }
  assumed_ = problem_.property.body.add({Connective::Atom, {}, assumed, {}, {}});
}

bool AssumptionsInFormula::applies_to(const Task& task) {
  const std::vector<const Model*>& models = task.problem->models;
  return std::any_of(models.begin(), models.end(), [&](const Model* model) { return task.drops_assumptions(*model); });
}

spec::Goal AssumptionsInFormula::goal(spec::NormalForm& form) const {
  spec::Goal goal = spec::goal_of(form, task_.sought);
  goal.assumed = form.of(assumed_, true);
  return goal;
}

}  // namespace hypersafe
