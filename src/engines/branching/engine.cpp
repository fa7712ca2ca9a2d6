#include "engines/branching/engine.hpp"

#include "engines/branching/evaluation.hpp"
#include "engines/branching/listed_space.hpp"
#include "engines/explicit/search.hpp"

namespace hypersafe::engines {
namespace {

class BranchingEngine final : public Engine {
 public:
  std::string name() const override { return "explicit"; }

  Fit fit(const Task& task, const Facts& facts) const override {
    return task.question == Task::Question::Branching ? fit_of_enumeration(task, facts) : Fit{Fit::None};
  }

  Evidence run(const Task& task, const Facts& facts, Workspace& workspace) const override {
    workspace.method = "labelling the model's graph";
    std::optional<StateGraph>& graph = workspace.settings.kept->of<std::optional<StateGraph>>();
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
};

}  // namespace

const Engine& branching_engine() {
  static const BranchingEngine kEngine;
  return kEngine;
}

}  // namespace hypersafe::engines
