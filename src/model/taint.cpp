#include "model/taint.hpp"

#include "base/collections.hpp"

namespace hypersafe {

std::vector<Flow> flows_of_assignments(const Relation& relation) {
  std::vector<Flow> flows;
  for (const Assignment& assignment : relation.assignments) {
    for (const ExprId root : assignment.exprs()) flows.push_back({root, assignment.target});
  }
  return flows;
}

std::vector<Flow> flows_of_assignments(const Model& model) {
  std::vector<Flow> flows = flows_of_assignments(model.initial);
  append(flows, flows_of_assignments(model.next));
  return flows;
}

std::vector<bool> tainted_by(const Exprs& exprs, std::vector<bool> sources, std::span<const Flow> flows) {
  // A node is an expression, or a variable after all of those. Sorted, the edges from one node stand together.
  const auto node_of = [&](VarId id) { return static_cast<std::uint32_t>(exprs.size() + id); };
  std::vector<std::pair<std::uint32_t, std::uint32_t>> edges;
  std::vector<ExprId> roots;
  for (const auto& [from, to] : flows) {
    roots.push_back(from);
    edges.emplace_back(from, node_of(to));
  }
  for (const ExprId id : exprs.below(roots)) {
    const Expr node = exprs[id];
    if (is_variable(node.op)) edges.emplace_back(node_of(node.variable()), id);
    for (const ExprId operand : node.operands()) edges.emplace_back(operand, id);
  }
  std::sort(edges.begin(), edges.end());

  std::vector<std::uint32_t> pending;
  for (VarId id = 0; id < sources.size(); ++id) {
    if (sources[id]) pending.push_back(node_of(id));
  }
  std::vector<bool> is_seen(exprs.size() + sources.size());
  while (!pending.empty()) {
    const std::uint32_t node = pending.back();
    pending.pop_back();
    if (is_seen[node]) continue;
    is_seen[node] = true;
    if (node >= exprs.size()) sources[node - exprs.size()] = true;
    auto edge = std::lower_bound(edges.begin(), edges.end(), std::pair(node, std::uint32_t{0}));
    for (; edge != edges.end() && edge->first == node; ++edge) pending.push_back(edge->second);
  }
  return sources;
}

}  // namespace hypersafe
