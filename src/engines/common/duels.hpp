#pragma once

#include <set>

#include "engines/common/reachability.hpp"

// These hold for every engine that takes a task with alternation as a `symbolic::Duel`.
namespace hypersafe::engines {

/// Nothing if the task is one.
std::optional<Fit> unfit_for_duel(const Task& task, const Facts& facts);

/// The explicit engine is hard to beat with subsets alone, but an eventuality makes its complements far dearer.
bool has_eventuality(const Property& property);

/// A duel leaves out the moves that fault, so its answer counts only if none is reachable. `Solver` must be complete.
template <class Solver>
std::optional<GaveUp> doubt_about_faults(const Task& task, const Facts& facts, const Workspace& workspace) {
  const auto may_meet_fault = [&](const Model* model) {
    if (!facts.total(*model).may_fault) return false;
    const Problem alone = any_trace_of(*model, Property::Kind::Invariant);
    Workspace own{workspace.context, workspace.workers, workspace.budget, workspace.settings};
    Solver solver(own);
    return !std::holds_alternative<Proved>(
        answer_by_reachability({.question = Task::Question::ModelFault, .problem = &alone}, facts, own, solver));
  };
  const std::set models(task.problem->models.begin(), task.problem->models.end());
  if (!spec_may_fault(workspace.context.exprs, task.property().body) &&
      std::none_of(models.begin(), models.end(), may_meet_fault))
    return {};
  return GaveUp{Reason::TooWide, "With both forall and exists, only the explicit engine weighs a fault."};
}

}  // namespace hypersafe::engines
