#include "engines/explicit/state_graph.hpp"

#include <numeric>

#include "base/collections.hpp"
#include "explore/explorer.hpp"

namespace hypersafe::engines {
namespace {

/// By label.
std::vector<std::uint32_t> add_marks(const explore::Explorer& explorer, StateGraph& graph) {
  const explore::Graph& found = explorer.graph();
  const std::size_t labels = found.label_columns == 0 ? 1 : found.label_values.size() / found.label_columns;
  std::vector<std::uint32_t> numbers;
  for (explore::LabelId label = 0; label < labels; ++label) {
    std::vector<Word> marks = graph.fairness.blank();
    const Value* const values = found.values_of_label(label);
    for (std::size_t i = 0; i < graph.fairness.conditions(); ++i)
      graph.fairness.set(marks, i, values[2 * i] != 0, values[2 * i + 1] == 0);
    numbers.push_back(graph.fairness.intern(marks));
    if (found.label_columns != 0) graph.labels[numbers.back()] = to_vector(explorer.packed_label(label));
  }
  return numbers;
}

void add_sources(StateGraph& graph, const Budget& budget) {
  budget.reserve(graph.steps.edges.size() * sizeof(search::NodeId));
  graph.first_source.resize(graph.size() + 1);
  for (const search::Edge& edge : graph.steps.edges) ++graph.first_source[edge.target];
  std::partial_sum(graph.first_source.begin(), graph.first_source.end(), graph.first_source.begin());
  graph.sources = PageVector<search::NodeId>(graph.steps.edges.size());
  for (search::NodeId node = 0; node < graph.size(); ++node) {
    if (node % 4096 == 0) budget.check();
    for (const search::Edge& edge : graph.steps.edges_of(node)) graph.sources[--graph.first_source[edge.target]] = node;
  }
}

}  // namespace

std::optional<StateGraph> StateGraph::of(const Slice& slice, Workspace& workspace) {
  constexpr std::uint64_t kWorkPerRound = 1 << 20;
  explore::Observed observed;
  for (const Fairness& condition : slice.total->fairness)
    append(observed.on_edges, std::array{condition.request, condition.grant});
  explore::Explorer explorer(workspace.context.exprs, slice, observed, true, workspace.workers, workspace.budget);
  const explore::Graph& found = explorer.graph();
  if (!explorer.start()) return {};
  while (!explorer.is_complete()) {
    explorer.run_ahead(explorer.work() + kWorkPerRound);
    if (explorer.has_seen(explore::Status::Faults)) return {};
    workspace.stats.states = found.size();
    workspace.report_progress();
  }

  const explore::Packing& state = explorer.stepper().state();
  StateGraph graph{slice, state, explorer.label(), explore::StateIndex(state.layout),
                   search::Acceptance(slice.total->fairness.size())};
  graph.initial.resize(found.size());
  graph.dead_ends.resize(found.size());
  for (const explore::StateId id : found.initial) graph.initial.set(id);
  const std::vector<std::uint32_t> marks = add_marks(explorer, graph);
  graph.states.make_room(found.size(), workspace.workers);
  for (explore::StateId id = 0; id < found.size(); ++id) {
    if (id % 256 == 0) workspace.budget.check();
    graph.states.intern(explorer.packed_state(id));
    graph.dead_ends[id] = found.shape_of(id).status() == explore::Status::DeadEnd;
    const std::size_t first = graph.steps.edges.size();
    found.for_each_edge(id, [&](explore::LabelId label, explore::StateId target) {
      graph.steps.edges.push_back({target, marks[label]});
    });
    graph.steps.nodes.push_back({first, static_cast<std::uint32_t>(graph.steps.edges.size() - first), true});
  }
  add_sources(graph, workspace.budget);
  return graph;
}

}  // namespace hypersafe::engines
