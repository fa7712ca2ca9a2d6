#include "engines/explicit/engine.hpp"

#include "engines/common/reachability.hpp"
#include "engines/explicit/lassos.hpp"
#include "engines/explicit/survey.hpp"
#include "problem/late_choices.hpp"

namespace hypersafe::engines {
namespace {

Evidence find_traces(const Task& task, const Facts& facts, Workspace& workspace) {
  if (task.property().trajectories() != 0) return find_paced_traces(task, facts, workspace);
  if (task.alternates()) return find_outer_traces(task, facts, workspace);
  spec::NormalForm form(workspace.context.exprs, task.property().body);
  const spec::Goal goal = goal_of(form, task);
  if (workspace.settings.seeks_lasso(task, goal)) return find_lasso({task, facts, workspace}, form, goal);
  workspace.method = "breadth-first search of the product";
  return find_prefix({task, facts, workspace}, form, goal);
}

/// Whether the task is better searched on a composition whose unknown constants are chosen when they are first read.
/// Separate graphs of the copies would not do, since a constant that they share must be chosen for all at once.
bool prefers_late_choices(const Task& task, const Facts& facts) {
  constexpr double kFewestLateBits = 10;
  if (facts.late_bits < kFewestLateBits || !task.checkpoint.empty() || task.most_states != SIZE_MAX) return false;
  return task.question == Task::Question::ModelFault ||
         (task.question == Task::Question::Traces && task.property().kind != Property::Kind::Invariant &&
          !task.property().alternates() && !task.property().skips_steps());
}

bool seeks_lasso(const Task& task, const Workspace& workspace) {
  if (task.question != Task::Question::Traces) return false;
  spec::NormalForm form(workspace.context.exprs, task.property().body);
  return workspace.settings.seeks_lasso(task, goal_of(form, task));
}

/// Searches a composition as one model.
class CompositionSolver final : public ReachabilitySolver {
 public:
  explicit CompositionSolver(Workspace& workspace) : workspace_(workspace) {}

  bool is_complete() const override { return true; }

  // Only the search for faults asks for a state, and a state after a fault always has a step.
  Outcome solve(const Reachability& question) override {
    const ExprId target = workspace_.context.exprs.either(question.target.in_state, question.target.in_step);
    if (!workspace_.settings.reductions.late_choices) return search(question.model, target, question);
    // Where any run will do, one choice of the constants usually has one, and is far quicker to search.
    if (question.length == Reachability::Length::Any) {
      Model pinned = question.model;
      for (const VarId id : unknown_constants_of(workspace_.context.exprs, pinned)) {
        const ExprId value = workspace_.context.exprs.constant(pinned.variables[id].domain.plainest());
        pinned.initial.assignments.push_back({id, {Choice::of(value)}, {}});
      }
      Outcome outcome = search(pinned, target, {.model = pinned, .depth = question.depth});
      if (Found* const found = std::get_if<Found>(&outcome)) return Found{std::move(found->witness), false};
    }
    const LateChoices late(workspace_.context.exprs, question.model, target);
    Outcome outcome = search(late.model(), late.target(), question);
    if (Found* const found = std::get_if<Found>(&outcome)) late.lift(found->witness.value().traces[0]);
    return outcome;
  }

 private:
  Outcome search(const Model& model, ExprId target, const Reachability& question) {
    Problem problem = any_trace_of(model, Property::Kind::Hyper);
    Formula& body = problem.property.body;
    body.add({Connective::Eventually, {body.add({Connective::Atom, {}, target, {}, {}})}});
    Task task = witness_task(problem, Stuttering::None);
    task.depth = question.depth;
    task.ends_with_prefix = true;
    Settings settings = workspace_.settings;
    settings.general_method = false;
    Workspace own{workspace_.context, workspace_.workers, workspace_.budget, settings};
    own.depth_reached = workspace_.depth_reached;
    Evidence evidence;
    const std::optional<StopCause> cause =
        stop_of([&] { evidence = find_traces(task, Facts(workspace_.context.exprs, std::array{&model}), own); });
    workspace_.stats.states += own.stats.states;
    workspace_.stats.transitions += own.stats.transitions;
    if (question.on_checked) question.on_checked(own.stats.depth);
    if (cause) throw Stopped(*cause);
    return std::move(evidence.outcome);
  }

  Workspace& workspace_;
};

class ExplicitEngine final : public Engine {
 public:
  std::string name() const override { return "explicit"; }

  Fit fit(const Task& task, const Facts& facts) const override {
    Fit fit = fit_of_enumeration(facts, prefers_late_choices(task, facts));
    if (task.question == Task::Question::Census) fit.prospect = std::max(fit.prospect, Fit::Poor);
    // That search has a copy of the state in each state.
    if (task.question == Task::Question::ShortLasso) fit.prospect = std::min(fit.prospect, Fit::Poor);
    return fit;
  }

  // Each search slices its models by itself, so only a composition needs the cone.
  std::vector<Rewrite> rewrites(const Task& task, Exprs& /*exprs*/) const override {
    if (task.question == Task::Question::ShortLasso) return {Rewrite::Cone, Rewrite::Sharing};
    if (task.alternates()) return {Rewrite::Observations, Rewrite::Assumptions, Rewrite::SpentConstants};
    return {Rewrite::Observations, Rewrite::Assumptions, Rewrite::Sharing};
  }

  Evidence run(const Task& task, const Facts& facts, Workspace& workspace) const override {
    if (workspace.settings.reductions.late_choices && workspace.cluster == nullptr && !task.assumed &&
        prefers_late_choices(task, facts) && !seeks_lasso(task, workspace)) {
      workspace.method = "breadth-first search of the product, with constants chosen as they are read";
      CompositionSolver solver(workspace);
      return {answer_by_reachability(task, facts, workspace, solver)};
    }
    switch (task.question) {
      case Task::Question::ModelFault: return find_model_fault({task, facts, workspace});
      case Task::Question::DeadEnd: return find_dead_end({task, facts, workspace});
      case Task::Question::Census: return count_states({task, facts, workspace});
      case Task::Question::Branching: return label_states(task, facts, workspace);
      case Task::Question::ShortLasso: {
        workspace.method = "breadth-first search for a short lasso";
        CompositionSolver solver(workspace);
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
