#include "witness/fair_paths.hpp"

#include <algorithm>
#include <utility>

namespace hypersafe::witness {
namespace {

/// Walks backwards from `pending`, and goes on from the source of each edge that `follows` accepts.
template <class Follows>
void walk_back(const std::vector<MarkedEdge>& by_target, std::vector<std::uint32_t> pending, Follows follows) {
  while (!pending.empty()) {
    const std::uint32_t node = pending.back();
    pending.pop_back();
    auto edge =
        std::partition_point(by_target.begin(), by_target.end(), [&](const MarkedEdge& e) { return e.target < node; });
    for (; edge != by_target.end() && edge->target == node; ++edge) {
      if (follows(*edge)) pending.push_back(edge->source);
    }
  }
}

void drop_finite(std::size_t nodes, std::vector<MarkedEdge>& edges) {
  std::vector<std::uint32_t> degrees(nodes);
  for (const MarkedEdge& edge : edges) ++degrees[edge.source];
  std::vector<std::uint32_t> stuck;
  for (std::uint32_t node = 0; node < nodes; ++node) {
    if (degrees[node] == 0) stuck.push_back(node);
  }
  walk_back(edges, std::move(stuck), [&](const MarkedEdge& edge) { return --degrees[edge.source] == 0; });
  std::erase_if(edges, [&](const MarkedEdge& edge) { return degrees[edge.target] == 0; });
}

void drop_hopeless_requests(std::size_t nodes, std::vector<MarkedEdge>& edges, const Condition& condition) {
  std::vector<bool> reaches_grant(nodes);
  const auto is_new = [&](const MarkedEdge& edge) {
    const bool was_reached = reaches_grant[edge.source];
    reaches_grant[edge.source] = true;
    return !was_reached;
  };
  std::vector<std::uint32_t> granting;
  for (const MarkedEdge& edge : edges) {
    if (condition.is_granted[edge.marks] && is_new(edge)) granting.push_back(edge.source);
  }
  walk_back(edges, std::move(granting), is_new);
  std::erase_if(
      edges, [&](const MarkedEdge& edge) { return condition.is_requested[edge.marks] && !reaches_grant[edge.target]; });
}

}  // namespace

bool has_fair_path(std::size_t nodes, std::vector<MarkedEdge> edges, const std::vector<Condition>& conditions,
                   const Budget& budget) {
  std::sort(edges.begin(), edges.end(), [](const MarkedEdge& a, const MarkedEdge& b) { return a.target < b.target; });
  for (std::size_t before = 0; std::exchange(before, edges.size()) != edges.size();) {
    drop_finite(nodes, edges);
    for (const Condition& condition : conditions) {
      budget.check();
      drop_hopeless_requests(nodes, edges, condition);
    }
  }
  return !edges.empty();
}

}  // namespace hypersafe::witness
