#include "spec/stretching.hpp"

#include <map>

#include "base/collections.hpp"
#include "formats/smv/temporal.hpp"

namespace hypersafe::spec {
namespace {

constexpr const char* kMoves = "_moves_";

/// The model with a last variable that says whether it takes its step or stays. That is part of the state, so that a
/// dead end is still one.
Model with_pauses(Exprs& exprs, Model model) {
  const VarId added = model.declare(exprs, {.name = kMoves, .domain = Domain()});
  const ExprId moves = model.variables[added].now;
  const ExprId stays = exprs.negate(moves);
  for (ExprId& constraint : model.next.constraints) {
    // An assumption speaks of a position, so it also binds each repetition of that position. A prefix may end in one.
    const bool is_assumption = model.has_assumptions && (exprs[constraint].reads & Expr::kNext) == 0;
    if (!is_assumption) constraint = exprs.either(stays, constraint);
  }
  std::vector<bool> is_assigned(added);
  for (Assignment& assignment : model.next.assignments) {
    is_assigned[assignment.target] = true;
    const Variable& target = model.variables[assignment.target];
    if (target.kind == Variable::Kind::Frozen) continue;
    for (Choice& choice : assignment.choices) choice.guard = exprs.both(moves, choice.guard);
    assignment.choices.push_back({stays, target.now, target.now});
  }
  for (VarId id = 0; id < added; ++id) {
    const Variable& variable = model.variables[id];
    if (!variable.is_input() && !is_assigned[id])
      model.next.constraints.push_back(exprs.either(moves, exprs.equal(variable.next, variable.now)));
  }
  for (Fairness& condition : model.fairness) {
    if (condition.request != kTrue) condition.request = exprs.both(moves, condition.request);
    condition.grant = exprs.both(moves, condition.grant);
  }
  model.fairness.push_back({kTrue, moves});
  for (CaseArm& arm : model.arms) {
    if (arm.place == CaseArm::Place::Step) arm.taken = exprs.both(moves, arm.taken);
  }
  for (CaseArm& statement : model.statements) statement.taken = exprs.both(moves, statement.taken);
  model.memories.clear();
  return model;
}

}  // namespace

void stretch_traces(Exprs& exprs, Problem& problem) {
  std::map<const Model*, const Model*> paused;
  for (const Model*& model : problem.models) {
    if (!paused.contains(model))
      paused[model] = problem.own_models.emplace_back(std::make_shared<Model>(with_pauses(exprs, *model))).get();
    model = paused[model];
  }

  Formula& body = problem.property.body;
  const std::uint32_t conclusion = body.root();
  const Span span = problem.property.span;
  const auto add = [&](Connective connective, std::vector<std::uint32_t> operands) {
    return body.add({connective, std::move(operands), kNoExpr, {}, span});
  };
  std::vector<std::uint32_t> movers;
  std::vector<std::uint32_t> rules;
  for (unsigned trace = 0; trace < problem.models.size(); ++trace) {
    std::vector<ExprId> inputs = body.leaves_on(exprs, trace);
    std::erase_if(inputs, [&](ExprId leaf) { return exprs[leaf].op != Op::Input; });
    const ExprId moves = problem.models[trace]->variables.back().now;
    movers.push_back(
        body.add({Connective::Atom, {}, exprs.on_trace(moves, trace), {{kMoves, trace, kBoolean, moves}}, span}));
    if (inputs.empty()) continue;
    // A position that is repeated has the same inputs.
    const std::uint32_t keeps_inputs = add(Connective::Not, {smv::add_changed(exprs, body, inputs, {}, span)});
    rules.push_back(add(Connective::Or, {movers.back(), add(Connective::Next, {keeps_inputs})}));
  }
  rules.push_back(add(Connective::Or, movers));
  const std::uint32_t is_trajectory = add(Connective::Always, {add(Connective::And, rules)});
  add(problem.property.quantifiers[0].universal ? Connective::Implies : Connective::And, {is_trajectory, conclusion});
}

}  // namespace hypersafe::spec
