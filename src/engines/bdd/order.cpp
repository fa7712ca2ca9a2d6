#include "engines/bdd/order.hpp"

#include <boost/pending/disjoint_sets.hpp>
#include <map>

#include "base/collections.hpp"

namespace hypersafe::engines {
namespace {

constexpr unsigned kWideBits = 5;

using Groups = boost::disjoint_sets_with_storage<>;

/// Joins the wide variables whose bits meet one by one.
void join_by_data_flow(const Exprs& exprs, const Model& model, std::span<const ExprId> steps, Groups& groups) {
  std::unordered_map<ExprId, VarId> carriers;
  for (const ExprId id : exprs.below(steps)) {
    const Expr node = exprs[id];
    if (is_variable(node.op)) {
      const Variable& variable = model.variables[node.variable()];
      if (variable.domain.bits() >= kWideBits && variable.type.kind != Type::Symbolic) carriers[id] = node.variable();
    }
    std::optional<VarId> carrier;
    for (const ExprId operand : node.operands()) {
      const auto own = carriers.find(operand);
      if (own == carriers.end()) continue;
      if (carrier) groups.union_set(*carrier, own->second);
      carrier = own->second;
    }
    if (carrier && !node.is_boolean()) carriers[id] = *carrier;
  }
}

}  // namespace

VariableOrder order_variables(const Exprs& exprs, const Model& model, std::span<const VarId> variables,
                              std::span<const ExprId> steps, std::span<const VarId> twins) {
  Groups groups(model.variables.size());
  join_by_data_flow(exprs, model, steps, groups);
  // A state variable has an odd place, and an input the even one before.
  std::vector<std::size_t> places(model.variables.size(), SIZE_MAX);
  for (const VarId id : variables) {
    const VarId first_twin = twins.empty() ? id : twins[id];
    groups.union_set(id, first_twin);
    if (!model.variables[id].is_input()) places[id] = 2 * std::size_t{first_twin} + 1;
  }
  for (const ExprId step : steps) {
    if ((exprs[step].reads & Expr::kInput) == 0) continue;
    const std::vector<ExprId> leaves = exprs.leaves({&step, 1});
    const Op leading = (exprs[step].reads & Expr::kNext) != 0 ? Op::Next : Op::State;
    std::size_t first = SIZE_MAX;
    for (const ExprId leaf : leaves) {
      if (exprs[leaf].op == leading) first = std::min(first, places[exprs[leaf].variable()] - 1);
    }
    for (const ExprId leaf : leaves) {
      if (exprs[leaf].op == Op::Input) places[exprs[leaf].variable()] = std::min(places[exprs[leaf].variable()], first);
    }
  }
  std::vector<VarId> sorted = to_vector(variables);
  std::stable_sort(sorted.begin(), sorted.end(), [&](VarId a, VarId b) { return places[a] < places[b]; });
  VariableOrder order;
  std::map<std::size_t, std::size_t> index_of;
  for (const VarId id : sorted) {
    const auto [entry, is_new] = index_of.try_emplace(groups.find_set(std::size_t{id}), order.size());
    if (is_new) order.emplace_back();
    order[entry->second].push_back(id);
  }
  // What steers comes before the data that it steers.
  std::stable_partition(order.begin(), order.end(), [&](const std::vector<VarId>& group) {
    const auto is_twin = [&](VarId id) { return twins.empty() ? id == group[0] : twins[id] == twins[group[0]]; };
    return std::all_of(group.begin(), group.end(), is_twin);
  });
  return order;
}

}  // namespace hypersafe::engines
