#include <map>

#include "problem/continuation.hpp"
#include "transform/rewritten.hpp"

namespace hypersafe::transform {
namespace {

/// The circuits lose their assumptions to the formula, where those can end with the prefix. The witnesses stay the
/// same.
class AssumptionsInFormula final : public Rewritten {
 public:
  AssumptionsInFormula(Exprs& exprs, const Task& source) : problem_(*source.problem), task_(source) {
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
    task_.problem = &problem_;
    task_.assumed = problem_.property.body.add({Connective::Atom, {}, assumed, {}, {}});
    facts_.emplace(exprs, problem_);
  }

  const Task& task() const override { return task_; }
  const Facts& facts() const override { return facts_.value(); }

  std::optional<Evidence> lift(Evidence evidence) const override {
    // The search saw the circuits without their assumptions, and so no state in which those cannot hold.
    evidence.covers_models = false;
    return evidence;
  }

 private:
  std::map<const Model*, Model> unconstrained_;
  Problem problem_;
  Task task_;
  std::optional<Facts> facts_;
};

}  // namespace

std::unique_ptr<Rewritten> move_assumptions_to_formula(const Task& source, const Facts& facts, Workspace& workspace) {
  const std::vector<const Model*>& models = source.problem->models;
  const auto drops_assumptions = [&](const Model* model) { return source.drops_assumptions(*model); };
  if (source.question != Task::Question::Traces || source.alternates() ||
      std::none_of(models.begin(), models.end(), drops_assumptions))
    return nullptr;
  Exprs& exprs = workspace.context.exprs;
  spec::NormalForm form(exprs, source.property().body);
  const spec::Goal goal = goal_of(form, source);
  if (workspace.settings.seeks_lasso(source, goal) || prefix_goes_on(exprs, source, facts, goal)) return nullptr;
  return std::make_unique<AssumptionsInFormula>(exprs, source);
}

}  // namespace hypersafe::transform
