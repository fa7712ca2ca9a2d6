#include "problem/task.hpp"

#include <set>

namespace hypersafe {

bool Task::compares_copies() const {
  return std::set(problem->models.begin(), problem->models.end()).size() < problem->models.size();
}

spec::Goal goal_of(spec::NormalForm& form, const Task& task) {
  spec::Goal goal = spec::goal_of(form, task.sought);
  if (task.assumed) goal.assumed = form.of(*task.assumed, true);
  goal.never_completes = task.question == Task::Question::SpecFault;
  return goal;
}

Task witness_task(const Problem& problem, Stuttering stuttering) {
  return {.problem = &problem,
          .sought = spec::witness_conjuncts(problem.property),
          .stuttering = stuttering,
          .is_fair = problem.property.kind != Property::Kind::Invariant,
          .assumptions_end_with_prefix = true};
}

std::optional<Task> prefix_task(Exprs& exprs, const Task& search) {
  Task task = search;
  task.question = Task::Question::Traces;
  task.wants_prefix = true;
  task.may_repeat_inputs = true;
  task.checkpoint.clear();
  if (task.alternates())
    return has_one_inner_block(task.property()) && task.property().trajectories() == 0 ? std::optional(task)
                                                                                       : std::nullopt;
  spec::NormalForm form(exprs, task.property().body);
  std::optional<std::vector<spec::Signed>> conjuncts = spec::settled_conjuncts(form, task.property());
  if (!conjuncts) return {};
  task.sought = std::move(*conjuncts);
  return task;
}

Problem any_trace_of(const Model& model, Property::Kind kind) {
  Problem problem{{.kind = kind, .quantifiers = {{false, "A"}}}, {&model}};
  problem.property.body.add({Connective::Atom, {}, kTrue, {}, {}});
  return problem;
}

}  // namespace hypersafe
