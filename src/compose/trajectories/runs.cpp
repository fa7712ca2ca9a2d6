#include "compose/trajectories/runs.hpp"

#include <numeric>

#include "base/collections.hpp"
#include "base/components.hpp"

namespace hypersafe::compose {
namespace {

using search::Edge;
using search::ExpandedGraph;
using search::NodeId;

/// A component comes after those that it leads to.
template <class Visit>
void for_each_component(const ExpandedGraph& graph, Visit visit) {
  ComponentFinder finder(graph.nodes.size());
  for (NodeId root = 0; root < graph.nodes.size(); ++root) {
    finder.walk_from(
        root, [&](NodeId node) { return graph.nodes[node].degree; },
        [&](NodeId node, std::size_t index) { return graph.edges_of(node)[index].target; }, visit);
  }
}

/// Marks also the nodes that lead to a marked one.
void mark_backwards(const ExpandedGraph& graph, std::vector<bool>& marks) {
  const auto sees_mark = [&](NodeId node) {
    const std::span<const Edge> edges = graph.edges_of(node);
    return marks[node] ||
           std::any_of(edges.begin(), edges.end(), [&](const Edge& edge) -> bool { return marks[edge.target]; });
  };
  for_each_component(graph, [&](std::span<const NodeId> members) {
    if (std::none_of(members.begin(), members.end(), sees_mark)) return;
    for (const NodeId member : members) marks[member] = true;
  });
}

template <class Keeps>
ExpandedGraph with_edges(const ExpandedGraph& graph, Keeps keeps) {
  ExpandedGraph part;
  for (NodeId node = 0; node < graph.nodes.size(); ++node) {
    const std::size_t first = part.edges.size();
    for (const Edge& edge : graph.edges_of(node)) {
      if (keeps(node, edge.target)) part.edges.push_back(edge);
    }
    part.nodes.push_back({first, static_cast<std::uint32_t>(part.edges.size() - first), true});
  }
  return part;
}

}  // namespace

Runs::Runs(const Copies& copies, const Property& property, std::size_t trace, bool merges_repeats)
    : source_(copies.graph(trace)),
      budget_(copies.search_context().budget),
      merges_repeats_(merges_repeats),
      fairness_(copies.fairness_conditions(trace)) {
  add_positions();
  choose_letters(copies, property, trace);
  const std::vector<bool> is_live = with_fair_future(graph_);
  graph_ = with_edges(graph_, [&](NodeId /*source*/, NodeId target) -> bool { return is_live[target]; });
  std::erase_if(initial_, [&](Position position) { return !is_live[position]; });
  may_halt_ = with_fair_future(with_edges(graph_, [&](NodeId a, NodeId b) { return letter(a) == letter(b); }));
  find_changes();
}

void Runs::add_positions() {
  for (const StateId start : source_.initial) {
    source_.for_each_edge(start, [&](LabelId label, StateId target) {
      const Position position = steps_.intern(std::array{label, target});
      if (starts_.try_emplace(position, start).second) initial_.push_back(position);
    });
  }
  for (Position position = 0; position < steps_.size(); ++position) {
    if (position % 256 == 0) budget_.check();
    std::vector<Word> marks = fairness_.blank();
    for (std::size_t i = 0; i < conditions(); ++i) fairness_.set(marks, i, requests(position, i), !grants(position, i));
    const std::uint32_t own_marks = fairness_.intern(marks);
    const std::size_t first = graph_.edges.size();
    source_.for_each_edge(steps_[position][1], [&](LabelId label, StateId target) {
      graph_.edges.push_back({steps_.intern(std::array{label, target}), own_marks});
    });
    graph_.nodes.push_back({first, static_cast<std::uint32_t>(graph_.edges.size() - first), true});
  }
}

void Runs::choose_letters(const Copies& copies, const Property& property, std::size_t trace) {
  LabelId labels = 0;
  for (Position position = 0; position < steps_.size(); ++position) labels = std::max(labels, steps_[position][0] + 1);
  Interner<Value> looks;
  std::vector<LabelId> first_with_look;
  for (LabelId label = 0; label < labels; ++label) {
    std::vector<Value> look;
    for (const Cut& cut : copies.cuts()) {
      if (property.run_of(cut.trace) == trace) look.push_back(source_.values_of_label(label)[cut.column]);
    }
    if (looks.insert(look)) first_with_look.push_back(label);
    letters_.push_back(first_with_look[looks.intern(look)]);
  }
}

std::vector<bool> Runs::with_fair_future(const ExpandedGraph& graph) const {
  std::vector<NodeId> all(graph.nodes.size());
  std::iota(all.begin(), all.end(), 0);
  std::vector<bool> marks(all.size());
  for (const NodeId node : search::nodes_on_accepted_cycles(graph, fairness_, all, budget_)) marks[node] = true;
  mark_backwards(graph, marks);
  return marks;
}

void Runs::find_changes() {
  may_change_.resize(graph_.nodes.size());
  for (Position position = 0; position < graph_.nodes.size(); ++position) {
    for (const Edge& edge : edges_of(position)) {
      if (letter(edge.target) != letter(position)) may_change_[position] = true;
    }
  }
  mark_backwards(graph_, may_change_);
  for_each_component(graph_, [&](std::span<const NodeId> members) {
    const Position first = members[0];
    const std::span<const Edge> edges = edges_of(first);
    const bool has_cycle =
        members.size() > 1 || std::any_of(edges.begin(), edges.end(), [&](Edge edge) { return edge.target == first; });
    const auto differs = [&](Position member) { return letter(member) != letter(first); };
    if (has_cycle && (merges_repeats_ ? std::any_of(members.begin(), members.end(), differs) : may_change(first)))
      has_few_words_ = false;
  });
}

Runs::Run Runs::run_with(std::span<const LabelId> word, bool halts) const {
  const auto last = static_cast<std::uint32_t>(word.size() - 1);
  search::Acceptance acceptance(conditions() + 1);
  // A node is a position and its place in the word.
  Interner<std::uint32_t> nodes;
  const auto expand = [&](NodeId node, std::vector<Edge>& edges) {
    const Position position = nodes[node][0];
    const std::uint32_t place = nodes[node][1];
    std::vector<Word> marks = acceptance.blank();
    for (std::size_t i = 0; i < conditions(); ++i)
      acceptance.set(marks, i, requests(position, i), !grants(position, i));
    acceptance.set(marks, conditions(), true, place != last);
    for (const Edge& edge : edges_of(position)) {
      const bool stays = place == last || (merges_repeats_ && letter(edge.target) == word[place]);
      const std::uint32_t next = stays ? place : place + 1;
      if (letter(edge.target) == word[next] || (place == last && !halts))
        edges.push_back({nodes.intern(std::array{edge.target, next}), acceptance.intern(marks)});
    }
  };
  std::vector<NodeId> roots;
  for (const Position position : initial_) {
    if (letter(position) == word[0]) roots.push_back(nodes.intern(std::array{position, 0U}));
  }
  const search::Lasso lasso = search::LassoSearch(expand, acceptance, budget_).find(roots).value();

  // The lasso comes back to a position, so the states come back one step later.
  Run run{.states = {starts_.at(nodes[lasso.start][0])}, .loop = lasso.loop + 1};
  const auto add = [&](NodeId node) {
    run.labels.push_back(steps_[nodes[node][0]][0]);
    run.states.push_back(steps_[nodes[node][0]][1]);
  };
  add(lasso.start);
  for (const Edge& edge : lasso.edges) add(edge.target);
  return run;
}

}  // namespace hypersafe::compose
