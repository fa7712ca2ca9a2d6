#include "problem/slice.hpp"

#include "base/collections.hpp"

namespace hypersafe {

TotalModel::TotalModel(Exprs& exprs, const Model& source) : model(source), is_free(source.free_variables(exprs)) {
  FaultAnalysis faults(exprs);
  const auto split = [&](const Relation& relation, TotalRelation& total) {
    total.assignments.resize(model.variables.size());
    for (const Assignment& assignment : relation.assignments) {
      total.assignments[assignment.target] = faults.split(assignment, model);
      may_fault |= total.assignments[assignment.target]->fault != kFalse;
    }
    for (const ExprId constraint : relation.constraints) {
      const Total whole = faults.split(constraint);
      may_fault |= whole.fault != kFalse;
      for (const ExprId part : whole.fault == kFalse ? exprs.conjuncts(whole.value) : std::vector{whole.value}) {
        total.constraints.push_back({part, whole.fault});
      }
    }
  };
  split(model.initial, initial);
  split(model.next, next);
  for (const Fairness& condition : model.fairness) {
    const Total request = faults.split(condition.request);
    const Total grant = faults.split(condition.grant);
    fairness.push_back({request.value, grant.value});
    if (const ExprId fault = exprs.either(request.fault, grant.fault); fault != kFalse) {
      next.constraints.push_back({kTrue, fault});
      may_fault = true;
    }
  }
}

Slice::Slice(const Exprs& exprs, const TotalModel& source, std::span<const ExprId> observed, Options options)
    : total(&source), roles(source.model.variables.size(), Role::Dropped) {
  const std::vector<Variable>& variables = source.model.variables;
  const auto is_input = [&](VarId id) {
    return variables[id].is_input() || (options.free_as_inputs && source.is_free[id]);
  };
  std::vector<ExprId> seeds = to_vector(observed);
  if (options.fairness || source.may_fault) append(seeds, source.model.fairness_exprs());
  for (VarId id = 0; id < variables.size(); ++id) {
    const auto may_fault = [&](const TotalRelation& relation) {
      return relation.assignments[id] && relation.assignments[id]->fault != kFalse;
    };
    if ((!options.cone && !is_input(id)) || may_fault(source.initial) || may_fault(source.next)) {
      seeds.push_back(variables[id].now);
    }
  }
  const std::vector<bool> in_cone = source.model.cone_of_influence(exprs, std::move(seeds));
  for (VarId id = 0; id < variables.size(); ++id) {
    if (in_cone[id]) roles[id] = is_input(id) ? Role::Input : Role::Stored;
  }
  for (const ExprId leaf : observed) {
    if (exprs[leaf].op == Op::Next) roles[exprs[leaf].variable()] = Role::Stored;
  }
}

std::size_t Slice::bits() const {
  std::size_t count = 0;
  for (VarId id = 0; id < roles.size(); ++id)
    count += roles[id] == Role::Dropped ? 0 : model().variables[id].domain.bits();
  return count;
}

bool Slice::covers(const Slice& other) const {
  const auto has = [](Role own, Role wanted) { return wanted == Role::Dropped || own == wanted; };
  return total == other.total && std::equal(roles.begin(), roles.end(), other.roles.begin(), has);
}

// An assignment reads only values that are already chosen, so the evaluator's memory stays valid.
void Slice::run_dropped(const Valuation* before, Valuation& values, Evaluator& evaluator) const {
  const Valuation& now = before != nullptr ? *before : values;
  evaluator.look_at(now, values);
  for (const Assignment& assignment : (before != nullptr ? model().next : model().initial).assignments) {
    if (roles[assignment.target] != Role::Dropped) continue;
    const Offer offer = offer_of(assignment, model(), evaluator);
    // Keeping its value where it may lets a lasso close early.
    const bool can_stay = offer.contains(now[assignment.target]);
    values[assignment.target] = can_stay ? now[assignment.target] : offer.values.at(0).low;
  }
}

std::vector<VarId> Slice::with_role(Role role) const {
  std::vector<VarId> ids;
  for (VarId id = 0; id < roles.size(); ++id) {
    if (roles[id] == role) ids.push_back(id);
  }
  return ids;
}

}  // namespace hypersafe
