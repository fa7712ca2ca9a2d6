#include "report/alignment.hpp"
#include "report/graph/neighbourhood.hpp"
#include "report/graph/state_graph.hpp"

namespace hypersafe::report {
namespace {

class ModelGraph {
 public:
  ModelGraph(const Context& context, const Model& model, const Checked* checked, const Budget& budget)
      : states_(context, model, checked, budget),
        initial_(states_.initial()),
        is_example_(checked != nullptr && !checked->refutes()) {
    const Witness* const witness = checked != nullptr && checked->result.witness ? &*checked->result.witness : nullptr;
    for (std::size_t trace = 0; witness != nullptr && trace < witness->traces.size(); ++trace) {
      if (checked->problem->models[trace] != &model) continue;
      Graph::Path& path = paths_.emplace_back(path_of(*witness, trace));
      path.name = checked->problem->property.quantifiers[trace].trace;
      initial_.push_back(path.states[0]);
    }
  }

  std::optional<Drawing> draw(const View& view) {
    Graph graph([&](const Valuation& state) { return expand(state); },
                [&](const Valuation& state) { return Drawing::Node{states_.label(state)}; });
    for (const Graph::Path& path : paths_) graph.add_path(path, view);
    std::optional<Drawing> drawing = graph.draw(initial_, view.around);
    if (drawing) drawing->is_example = is_example_;
    return drawing;
  }

 private:
  using Graph = Neighbourhood<Valuation>;

  Graph::Path path_of(const Witness& witness, std::size_t trace) {
    const FullRun* const run = witness.run_of(trace);
    const Trace& values = run != nullptr ? run->steps : witness.traces[trace];
    const auto place_of = [&](std::size_t step) { return run != nullptr ? run->place_of(step) : step; };
    Graph::Path path;
    std::size_t step = 0;
    const auto take_step = [&] {
      const Valuation& now = values[place_of(step)];
      const Valuation& next = values[place_of(step++) + 1];
      path.steps.push_back(
          {path.states.size() - 1, states_.state_of(now), states_.state_of(next), states_.inputs_taken(now, next)});
    };
    for (const Moment& moment : moments_of(witness)) {
      if (moment.steps[trace].value_or(step) != step) take_step();
      path.states.push_back(states_.state_of(values[place_of(step)]));
    }
    // A lasso goes on until its loop has closed.
    while (!witness.prefix && step + 1 < values.size()) take_step();
    return path;
  }

  std::optional<std::vector<Graph::Arc>> expand(const Valuation& state) {
    if (states_.steps(state).size() > StateGraph::kMostStepsPerState) return {};
    std::vector<Graph::Arc> arcs;
    for (const witness::Walker::Step& step : states_.steps(state))
      arcs.push_back({step.next, states_.inputs(step.now)});
    return arcs;
  }

  StateGraph states_;
  std::vector<Valuation> initial_;
  bool is_example_;
  std::vector<Graph::Path> paths_;
};

}  // namespace

Drawer model_drawer(const Context& context, const Model& model, const Checked* checked, const Budget& budget) {
  return std::bind_front(&ModelGraph::draw, std::make_shared<ModelGraph>(context, model, checked, budget));
}

}  // namespace hypersafe::report
