#include "engines/bdd/order.hpp"

#include <boost/pending/disjoint_sets.hpp>
#include <map>
#include <set>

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

/// A set of groups, by their places in an order.
using Meeting = std::vector<std::size_t>;

/// The small sets of groups that some part of the steps reads, the smallest first. `group_of` has those that count.
std::vector<Meeting> meetings_in(const Exprs& exprs, std::span<const ExprId> steps,
                                 const std::unordered_map<VarId, std::size_t>& group_of) {
  constexpr std::size_t kMostGroups = 8;
  std::unordered_map<ExprId, Meeting> reads;
  std::set<Meeting> distinct;
  for (const ExprId id : exprs.below(steps)) {
    const Expr node = exprs[id];
    Meeting own;
    if (is_variable(node.op) && group_of.contains(node.variable())) own.push_back(group_of.at(node.variable()));
    for (const ExprId operand : node.operands()) append(own, reads[operand]);
    sort_unique(own);
    // One more than the most marks the set as large, also for its readers.
    own.resize(std::min(own.size(), kMostGroups + 1));
    if (own.size() > 1 && own.size() <= kMostGroups) distinct.insert(own);
    reads[id] = std::move(own);
  }
  std::vector<Meeting> meetings(distinct.begin(), distinct.end());
  std::stable_sort(meetings.begin(), meetings.end(),
                   [](const Meeting& a, const Meeting& b) { return a.size() < b.size(); });
  return meetings;
}

}  // namespace

VariableOrder gather_by_use(const Exprs& exprs, const Model& model, const VariableOrder& order,
                            std::span<const ExprId> steps) {
  const auto is_wide = [&](VarId id) { return model.variables[id].domain.bits() >= kWideBits; };
  const auto steers = [&](VarId id) {
    return model.variables[id].is_input() || model.variables[id].name.starts_with('$');
  };
  VariableOrder gathered;
  VariableOrder wide;
  std::unordered_map<VarId, std::size_t> group_of;
  // Each list of groups is kept at the place of its first.
  std::vector<Meeting> lists(order.size());
  std::vector<std::size_t> list_of(order.size());
  for (std::size_t group = 0; group < order.size(); ++group) {
    if (std::any_of(order[group].begin(), order[group].end(), is_wide)) {
      wide.push_back(order[group]);
    } else if (std::any_of(order[group].begin(), order[group].end(), steers)) {
      gathered.push_back(order[group]);
    } else {
      for (const VarId id : order[group]) group_of[id] = group;
      lists[group] = {group};
      list_of[group] = group;
    }
  }
  for (const Meeting& meeting : meetings_in(exprs, steps, group_of)) {
    for (const std::size_t group : meeting) {
      const std::size_t first = std::min(list_of[meeting[0]], list_of[group]);
      const std::size_t second = std::max(list_of[meeting[0]], list_of[group]);
      if (first == second) continue;
      for (const std::size_t moved : lists[second]) list_of[moved] = first;
      append(lists[first], std::exchange(lists[second], {}));
    }
  }
  for (const Meeting& list : lists) {
    for (const std::size_t group : list) gathered.push_back(order[group]);
  }
  append(gathered, wide);
  return gathered;
}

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
