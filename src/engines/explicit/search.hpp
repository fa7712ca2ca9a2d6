#pragma once

#include "compose/fair_product.hpp"
#include "engines/engine.hpp"

namespace hypersafe::engines {

/// One task, as the searches that enumerate states see it.
struct ExplicitSearch {
  ExplicitSearch(const Task& own_task, const Facts& own_facts, Workspace& own_workspace);

  const Task& task;
  const Facts& facts;
  Workspace& workspace;
  Stats& stats;
  compose::SearchContext search_context;
  compose::Copies::Mode mode;

  bool is_at_bound() const { return stats.depth >= task.depth || stats.states > task.most_states; }
};

/// How well the states of a task can be enumerated.
Fit fit_of_enumeration(const Facts& facts, bool has_late_choices);

/// Nothing if the copies have new graphs, on which the search must start again.
using Attempt = std::optional<Evidence>;

/// The copies are of no use afterwards.
template <class Search>
Evidence with_restarts(compose::Copies& copies, Search search) {
  Attempt attempt;
  try {
    while (!attempt) attempt = search();
  } catch (const Stopped& stop) {
    if (stop.cause() == StopCause::Timeout) copies.keep_graphs(true);
    throw;
  }
  copies.keep_graphs(false);
  return std::move(*attempt);
}

/// The shortest prefix that completes a finite goal and can go on; or, for that question, the first fault of the spec.
Evidence find_prefix(const ExplicitSearch& search, const spec::NormalForm& form, const spec::Goal& goal);

/// Answers a task with alternation.
Evidence find_outer_traces(const Task& task, const Facts& facts, Workspace& workspace);
/// Answers a task with trajectories, on the models' whole graphs.
Evidence find_paced_traces(const Task& task, const Facts& facts, Workspace& workspace);
/// Answers a task about a branching property, on the model's whole graph.
Evidence label_states(const Task& task, const Facts& facts, Workspace& workspace);

/// For a path that meets the goal, or that ends in a fault of the spec.
Attempt evidence_of(const ExplicitSearch& search, compose::Copies& copies, const compose::Path& path,
                    std::optional<std::size_t> prefix);
/// For a search that found no path.
Evidence evidence_of(const compose::Copies& copies, Outcome outcome);

}  // namespace hypersafe::engines
