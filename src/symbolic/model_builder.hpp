#pragma once

#include "model/model.hpp"

namespace hypersafe::symbolic {

/// What a run of a model is to reach: a state that meets `in_state`, or a step that meets `in_step`.
struct Target {
  ExprId in_state = kFalse;
  ExprId in_step = kFalse;
};

/// A model under construction.
class ModelBuilder {
 public:
  explicit ModelBuilder(Exprs& all) : exprs(all) {}

  Exprs& exprs;
  Model model;

  ExprId input(std::string name) { return now(declare(std::move(name), Variable::Kind::Input, kBoolean, Domain())); }
  /// Without `start` it starts at any value, and until it is connected it takes any value in each step.
  VarId state(std::string name, std::optional<Value> start, const Domain& domain = Domain());
  VarId declare(std::string name, Variable::Kind kind, Type type, Domain domain);
  /// `value` may read the next values of variables that are not connected, or that were connected before.
  void connect(VarId variable, ExprId value) { model.next.assignments.push_back({variable, {Choice::of(value)}, {}}); }
  /// Of every step.
  void require(ExprId condition);
  /// True once `event` has been, in this step or an earlier one.
  ExprId so_far(std::string name, ExprId event);

  ExprId now(VarId variable) const { return model.variables[variable].now; }
  ExprId next(VarId variable) const { return model.variables[variable].next; }
  ExprId implies(ExprId condition, ExprId consequence) { return exprs.either(exprs.negate(condition), consequence); }
};

/// Whether one of the choices offers the value.
ExprId is_offered(Exprs& exprs, std::span<const Choice> choices, ExprId value);
/// All that a relation of the model demands, with its assignments as conditions on the `chosen` values.
std::vector<ExprId> conditions_of(Exprs& exprs, const Model& model, const Relation& relation, ExprId Variable::*chosen);

}  // namespace hypersafe::symbolic
