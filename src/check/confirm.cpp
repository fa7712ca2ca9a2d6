#include "check/confirm.hpp"

#include "witness/branching.hpp"
#include "witness/faults.hpp"
#include "witness/replay.hpp"
#include "witness/truth.hpp"

namespace hypersafe::check {
namespace {

void require(bool is_true, const char* flaw) {
  if (!is_true) throw std::logic_error(flaw);
}

void confirm_paths(const Context& context, const Task& task, const Witness& traces, const Budget& budget) {
  const std::size_t expected = task.alternates() ? task.property().outer_block() : task.problem->models.size();
  require(traces.traces.size() == expected, "a witness has the wrong number of traces");
  if (const auto flaw = witness::replay_traces(context, *task.problem, traces, task.stuttering, budget))
    throw std::logic_error("a witness fails its replay: " + *flaw);
}

}  // namespace

void confirm(Context& context, const Task& task, engines::Evidence& evidence, const Budget& budget) {
  using Question = Task::Question;
  const auto completes_goal = [&](const Witness& path) {
    return witness::standing_of(context, *task.problem, path, path.answer_length()) == witness::Standing::GoalMet;
  };
  if (evidence.open_prefix) {
    evidence.open_prefix->repeats_inputs = false;
    confirm_paths(context, task, *evidence.open_prefix, budget);
    // With premises inside the goal, a prefix alone shows nothing.
    if (!completes_goal(*evidence.open_prefix)) evidence.open_prefix.reset();
  }
  const bool asks_for_fault = task.question == Question::ModelFault || task.question == Question::SpecFault;
  if (const auto* const fault = evidence.as<engines::FaultMet>()) {
    require(fault->path || task.question != Question::ModelFault, "a fault has no path");
    if (!fault->path) return;
    if (fault->is_in_spec) confirm_paths(context, task, *fault->path, budget);
    fault_of(context, task, *fault);
  }
  if (const auto* const value = evidence.as<engines::Evaluated>();
      value != nullptr && value->path && task.along == nullptr) {
    confirm_paths(context, task, *value->path, budget);
    require(value->is_fair &&
                witness::claims_along(context, task.property().body, value->holds, *value->path, value->truths),
            "a path does not show what it should");
  }
  const auto* const found = evidence.as<engines::Found>();
  if (found == nullptr) return;
  require(!asks_for_fault && (found->witness || !task.wants_witness), "an engine's answer does not fit its task");
  if (!found->witness) return;
  if (task.question == Question::DeadEnd)
    return witness::replay_path(context, *task.problem->models[0], found->witness->traces.at(0));
  confirm_paths(context, task, *found->witness, budget);
  if (!task.wants_witness || task.alternates()) return;
  require(task.ends_with_prefix ? completes_goal(*found->witness)
                                : witness::settles_formula(context, *task.problem, *found->witness),
          "a witness does not settle its formula");
}

ReachableFault fault_of(const Context& context, const Task& task, const engines::FaultMet& fault) {
  const Witness& path = fault.path.value();
  return fault.is_in_spec ? witness::spec_fault(context, *task.problem, path)
                          : witness::fault_at_end(context, *task.problem->models[0], path.traces.at(0));
}

}  // namespace hypersafe::check
