#include "compose/kept_graphs.hpp"

#include "base/collections.hpp"

namespace hypersafe::compose {
namespace {

void describe(const TotalRelation& relation, const Slice& slice, std::vector<ExprId>& roots,
              KeptGraphs::Recipe& recipe) {
  for (VarId id = 0; id < relation.assignments.size(); ++id) {
    const std::optional<TotalAssignment>& assignment = relation.assignments[id];
    const bool counts = assignment && slice.roles[id] != Slice::Role::Dropped;
    recipe.push_back(counts ? static_cast<Value>(assignment->choices.size()) : -1);
    if (!counts) continue;
    roots.push_back(assignment->fault);
    for (const Choice& choice : assignment->choices) append(roots, std::array{choice.guard, choice.low, choice.high});
  }
  recipe.push_back(static_cast<Value>(relation.constraints.size()));
  for (const Total& constraint : relation.constraints) append(roots, std::array{constraint.value, constraint.fault});
}

void describe(const Exprs& exprs, std::span<const ExprId> roots, KeptGraphs::Recipe& recipe) {
  std::unordered_map<ExprId, Value> numbers;
  for (const ExprId id : exprs.below(roots)) {
    const Expr node = exprs[id];
    append(recipe, std::array{static_cast<Value>(node.op), node.range.low, node.range.high});
    if (is_variable(node.op)) append(recipe, node.args);
    for (const ExprId operand : node.operands()) recipe.push_back(numbers.at(operand));
    if (node.op == Op::Lookup) {
      recipe.push_back(static_cast<Value>(exprs.table(node.args[1]).size()));
      append(recipe, exprs.table(node.args[1]));
    }
    numbers.emplace(id, numbers.size());
  }
  recipe.push_back(-1);
  for (const ExprId root : roots) recipe.push_back(numbers.at(root));
}

}  // namespace

KeptGraphs::Recipe KeptGraphs::recipe_of(const Exprs& exprs, const Slice& slice, const explore::Observed& observed,
                                         bool stutters) {
  Recipe recipe{stutters ? 1 : 0, static_cast<Value>(slice.roles.size()), std::ssize(observed.on_edges)};
  std::vector<ExprId> roots = observed.on_edges;
  // Without agreed inputs, the edges are the same whatever else is agreed.
  if (observed.agreed && !observed.agreed->inputs.empty()) {
    append(recipe, std::array{std::ssize(observed.agreed->inputs), std::ssize(observed.agreed->state)});
    append(roots, observed.agreed->inputs);
    append(roots, observed.agreed->state);
  }
  recipe.push_back(-1);
  for (VarId id = 0; id < slice.roles.size(); ++id) {
    const Variable& variable = slice.model().variables[id];
    append(recipe, std::array{static_cast<Value>(slice.roles[id]), static_cast<Value>(variable.kind),
                              static_cast<Value>(variable.domain.last_code())});
    for (std::uint64_t code = 0; variable.domain.has_gaps() && code <= variable.domain.last_code(); ++code)
      recipe.push_back(variable.domain.value(code));
    roots.push_back(variable.now);
  }
  describe(slice.total->initial, slice, roots, recipe);
  describe(slice.total->next, slice, roots, recipe);
  describe(exprs, roots, recipe);
  return recipe;
}

bool KeptGraphs::empty() const {
  const std::lock_guard lock(mutex_);
  return entries_.empty();
}

std::optional<explore::Explorer::Findings> KeptGraphs::take(const Recipe& recipe) {
  const std::lock_guard lock(mutex_);
  const auto own =
      std::find_if(entries_.begin(), entries_.end(), [&](const auto& entry) { return entry.first == recipe; });
  if (own == entries_.end()) return {};
  explore::Explorer::Findings findings = std::move(own->second);
  entries_.erase(own);
  return findings;
}

void KeptGraphs::replace(Entries entries) {
  const std::lock_guard lock(mutex_);
  entries_ = std::move(entries);
}

}  // namespace hypersafe::compose
