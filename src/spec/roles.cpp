#include "spec/roles.hpp"

#include "base/collections.hpp"
#include "model/freedom.hpp"

namespace hypersafe::spec {
namespace {

/// Marks the secrets and all that the relations let depend on them. Requiring agreement on that would hide the leak.
std::vector<bool> tied_to(std::vector<bool> is_tied, const Exprs& exprs, std::span<const Relation* const> relations) {
  const auto variables_in = [&](std::span<const ExprId> roots) {
    std::vector<VarId> read;
    for (const ExprId leaf : exprs.leaves(roots)) read.push_back(exprs[leaf].variable());
    return read;
  };
  // By variable, the groups that are tied once it is.
  std::vector<std::vector<std::size_t>> groups_of(is_tied.size());
  std::vector<std::vector<VarId>> groups;
  const auto link = [&](const std::vector<VarId>& sources, const std::vector<VarId>& targets) {
    for (const VarId source : sources) groups_of[source].push_back(groups.size());
    groups.push_back(targets);
  };
  for (const Relation* relation : relations) {
    for (const ExprId constraint : relation->constraints)
      link(variables_in({&constraint, 1}), variables_in({&constraint, 1}));
    for (const Assignment& assignment : relation->assignments)
      link(variables_in(assignment.exprs()), {assignment.target});
  }
  std::vector<VarId> pending;
  for (VarId id = 0; id < is_tied.size(); ++id) {
    if (is_tied[id]) pending.push_back(id);
  }
  while (!pending.empty()) {
    const VarId source = pending.back();
    pending.pop_back();
    for (const std::size_t group : groups_of[source]) {
      for (const VarId id : std::exchange(groups[group], {})) {
        if (!is_tied[id]) pending.push_back(id);
        is_tied[id] = true;
      }
    }
  }
  return is_tied;
}

}  // namespace

Roles::Roles(const Exprs& exprs, const Model& model, std::span<const ExprId> observed)
    : at_start(model.variables.size(), Role::Computed), at_steps(at_start) {
  std::vector<bool> is_secret(model.variables.size());
  for (const Secret& secret : model.secrets) {
    for (const VarId id : secret.variables) is_secret[id] = true;
  }
  const std::vector<bool> start_is_tied = tied_to(is_secret, exprs, std::array{&model.initial});
  // A circuit's assumptions limit its inputs, but compute none.
  const bool may_compute = !model.has_assumptions && !model.next.constraints.empty();
  const std::vector<bool> is_tied =
      may_compute ? tied_to(is_secret, exprs, std::array{&model.initial, &model.next}) : start_is_tied;

  const Freedom freedom(exprs, model);
  for (VarId id = 0; id < is_secret.size(); ++id) {
    const Variable& variable = model.variables[id];
    if (freedom.has_open_start[id])
      at_start[id] = is_secret[id] ? Role::Secret : start_is_tied[id] ? Role::Choice : Role::Public;
    const bool is_own = is_tied[id] && (!variable.is_input() || contains(observed, variable.now));
    at_steps[id] = !freedom.is_input[id]   ? Role::Choice
                   : is_secret[id]         ? Role::Secret
                   : variable.is_undefined ? Role::Undefined
                   : is_own                ? Role::Choice
                                           : Role::Public;
  }
  for (const Assignment& assignment : model.next.assignments) {
    if (is_single(assignment)) at_steps[assignment.target] = Role::Computed;
  }
  for (const BlackBoxInstance& box : model.black_boxes) {
    for (const ExprId output : box.outputs) at_steps[exprs[output].variable()] = Role::BlackBox;
  }
}

}  // namespace hypersafe::spec
