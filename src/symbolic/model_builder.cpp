#include "symbolic/model_builder.hpp"

#include "base/collections.hpp"

namespace hypersafe::symbolic {

VarId ModelBuilder::declare(std::string name, Variable::Kind kind, Type type, Domain domain) {
  return model.declare(exprs, {.name = std::move(name), .kind = kind, .type = type, .domain = std::move(domain)});
}

VarId ModelBuilder::state(std::string name, std::optional<Value> start, const Domain& domain) {
  const Type type = domain.range() == Interval{0, 1} ? kBoolean : kInteger;
  const VarId id = declare(std::move(name), Variable::Kind::State, type, domain);
  if (start) model.initial.assignments.push_back({id, {Choice::of(exprs.constant(*start))}, {}});
  return id;
}

void ModelBuilder::require(ExprId condition) { append(model.next.constraints, exprs.conjuncts(condition)); }

ExprId ModelBuilder::so_far(std::string name, ExprId event) {
  const VarId earlier = state(std::move(name), 0);
  const ExprId has_happened = exprs.either(now(earlier), event);
  connect(earlier, has_happened);
  return has_happened;
}

ExprId is_offered(Exprs& exprs, std::span<const Choice> choices, ExprId value) {
  ExprId any = kFalse;
  for (const Choice& choice : choices)
    any = exprs.either(any, exprs.both(choice.guard, exprs.between(value, choice.low, choice.high)));
  return any;
}

std::vector<ExprId> conditions_of(Exprs& exprs, const Model& model, const Relation& relation,
                                  ExprId Variable::*chosen) {
  std::vector<ExprId> conditions = relation.constraints;
  for (const Assignment& assignment : relation.assignments)
    conditions.push_back(is_offered(exprs, assignment.choices, model.variables[assignment.target].*chosen));
  return conditions;
}

}  // namespace hypersafe::symbolic
