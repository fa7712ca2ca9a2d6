#include "engines/common/ctl_evaluation.hpp"
#include "engines/common/model_slice.hpp"
#include "engines/explicit/listed_space.hpp"
#include "engines/explicit/search.hpp"

namespace hypersafe::engines {

Evidence label_states(const Task& task, const Facts& facts, Workspace& workspace) {
  workspace.method = "labelling the model's graph";
  std::optional<StateGraph>& graph = workspace.settings.cache->of<std::optional<StateGraph>>();
  const Slice slice = slice_for_branching(task, facts, workspace, graph ? &graph->slice : nullptr);
  if (!graph || !graph->slice.covers(slice)) {
    graph.reset();
    graph = StateGraph::of(slice, workspace);
  }
  if (!graph) return {FaultMet{}};
  workspace.stats.states = graph->size();
  workspace.stats.transitions = graph->steps.edges.size();
  ListedSpace space(*graph, slice.model().stutters(task.stuttering), workspace);
  return {.outcome = CtlEvaluation(space, task, workspace.context.exprs, workspace.budget).run(),
          .fault_free = kAnyDepth,
          .dead_ends = graph->dead_ends.any() ? Known::Yes : Known::No,
          .covers_models = true};
}

}  // namespace hypersafe::engines
