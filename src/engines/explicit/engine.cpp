#include "engines/explicit/engine.hpp"

#include "engines/common/reachability.hpp"
#include "engines/explicit/lassos.hpp"
#include "engines/explicit/survey.hpp"

namespace hypersafe::engines {
namespace {

Evidence find_traces(const Task& task, const Facts& facts, Workspace& workspace) {
  if (task.alternates()) return find_outer_traces(task, facts, workspace);
  spec::NormalForm form(workspace.context.exprs, task.property().body);
  const spec::Goal goal = goal_of(form, task);
  if (workspace.settings.seeks_lasso(task, goal)) return find_lasso({task, facts, workspace}, form, goal);
  workspace.method = "breadth-first search of the product";
  return find_prefix({task, facts, workspace}, form, goal);
}

/// Searches a composition as an invariant of one model.
class InvariantSolver final : public ReachabilitySolver {
 public:
  explicit InvariantSolver(const Workspace& workspace) : workspace_(workspace) {}

  bool is_complete() const override { return true; }

  Outcome solve(const Reachability& question) override {
    if (question.target.in_state != kFalse) throw std::logic_error("an invariant cannot ask for a state or a step");
    Exprs& exprs = workspace_.context.exprs;
    Problem problem = any_trace_of(question.model, Property::Kind::Invariant);
    Formula& body = problem.property.body;
    body.add({Connective::Eventually, {body.add({Connective::Atom, {}, question.target.in_step, {}, {}})}});
    Task task = witness_task(problem, Stuttering::None);
    task.depth = question.depth;
    Workspace own{workspace_.context, workspace_.workers, workspace_.budget, workspace_.settings};
    return find_traces(task, Facts(exprs, problem), own).outcome;
  }

 private:
  const Workspace& workspace_;
};

class ExplicitEngine final : public Engine {
 public:
  std::string name() const override { return "explicit"; }

  Fit fit(const Task& task, const Facts& facts) const override {
    Fit fit = fit_of_enumeration(facts);
    if (task.question == Task::Question::Census) fit.prospect = std::max(fit.prospect, Fit::Poor);
    // That search has a copy of the state in each state.
    if (task.question == Task::Question::ShortLasso) fit.prospect = std::min(fit.prospect, Fit::Poor);
    return fit;
  }

  // Each search slices its models by itself, so only a composition needs the cone.
  std::vector<Rewrite> rewrites(const Task& task, Exprs& /*exprs*/) const override {
    if (task.question == Task::Question::ShortLasso) return {Rewrite::Cone, Rewrite::Sharing};
    return {Rewrite::Observations, Rewrite::Assumptions};
  }

  Evidence run(const Task& task, const Facts& facts, Workspace& workspace) const override {
    switch (task.question) {
      case Task::Question::ModelFault: return find_model_fault({task, facts, workspace});
      case Task::Question::DeadEnd: return find_dead_end({task, facts, workspace});
      case Task::Question::Census: return count_states({task, facts, workspace});
      case Task::Question::Branching: return label_states(task, facts, workspace);
      case Task::Question::ShortLasso: {
        workspace.method = "breadth-first search for a short lasso";
        InvariantSolver solver(workspace);
        return {answer_by_reachability(task, facts, workspace, solver)};
      }
      default: return find_traces(task, facts, workspace);
    }
  }
};

}  // namespace

const Engine& explicit_engine() {
  static const ExplicitEngine kEngine;
  return kEngine;
}

}  // namespace hypersafe::engines
