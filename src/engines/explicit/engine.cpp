#include "engines/explicit/engine.hpp"

#include "engines/explicit/lassos.hpp"
#include "engines/explicit/survey.hpp"
#include "engines/reachability.hpp"
#include "problem/assumptions.hpp"
#include "problem/continuation.hpp"

namespace hypersafe::engines {
namespace {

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
    return explicit_engine().run(task, Facts(exprs, problem), own).outcome;
  }

 private:
  const Workspace& workspace_;
};

Evidence find_traces(const Task& task, const Facts& facts, Workspace& workspace) {
  Exprs& exprs = workspace.context.exprs;
  spec::NormalForm form(exprs, task.property().body);
  spec::Goal goal = spec::goal_of(form, task.sought);
  goal.never_completes = task.question == Task::Question::SpecFault;
  const bool is_invariant = task.property().kind == Property::Kind::Invariant;
  const bool prefers_lasso = workspace.settings.general_method && task.wants_witness;
  if (!goal.never_completes && !is_invariant && (task.needs_lasso(goal) || prefers_lasso))
    return find_lasso({task, facts, workspace}, form, goal);
  workspace.method = "breadth-first search of the product";
  if (goal.never_completes || !AssumptionsInFormula::applies_to(task) || prefix_goes_on(exprs, task, facts, goal))
    return find_prefix({task, facts, workspace}, form, goal);
  const AssumptionsInFormula rewritten(exprs, task);
  const Facts own_facts(exprs, *rewritten.task().problem);
  spec::NormalForm own_form(exprs, rewritten.task().property().body);
  const spec::Goal own_goal = rewritten.goal(own_form);
  Evidence evidence = find_prefix({rewritten.task(), own_facts, workspace}, own_form, own_goal);
  // It has seen the circuits without their assumptions, and so no state in which those cannot hold.
  evidence.covers_models = false;
  return evidence;
}

class ExplicitEngine final : public Engine {
 public:
  std::string name() const override { return "explicit"; }

  Fit fit(const Task& task, const Facts& facts) const override {
    if (task.alternates() || task.property().skips_steps() || task.question == Task::Question::Branching)
      return {Fit::None};
    Fit fit = fit_of_enumeration(task, facts);
    // That search has a copy of the state in each state.
    if (task.question == Task::Question::Census) fit.prospect = std::max(fit.prospect, Fit::Poor);
    if (task.question == Task::Question::ShortLasso) fit.prospect = std::min(fit.prospect, Fit::Poor);
    return fit;
  }

  Evidence run(const Task& task, const Facts& facts, Workspace& workspace) const override {
    switch (task.question) {
      case Task::Question::ModelFault: return find_model_fault({task, facts, workspace});
      case Task::Question::DeadEnd: return find_dead_end({task, facts, workspace});
      case Task::Question::Census: return count_states({task, facts, workspace});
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
