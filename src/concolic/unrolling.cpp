#include "concolic/unrolling.hpp"

#include "witness/faults.hpp"

namespace hypersafe::concolic {

Unrolling::Unrolling(Engine& engine, const TotalModel& total) : engine_(engine), exprs_(engine.exprs()), total_(total) {
  extend_to(0);
}

void Unrolling::extend_to(std::size_t steps) {
  while (moves_.size() <= steps) {
    engine_.budget().check();
    moves_.push_back(move_into(moves_.size(), false));
  }
}

ExprId Unrolling::any_value(const Domain& domain, ExprId& condition) {
  const ExprId unknown = engine_.add_unknown(domain.range(), domain.plainest());
  condition = exprs_.both(condition, domain.covers(exprs_, unknown, unknown));
  return unknown;
}

ExprId Unrolling::bind(Move& move, ExprId expr, std::size_t position) {
  return move.binding.bind(exprs_, expr, [&](const Expr& leaf) {
    return (leaf.op == Op::State && position != 0 ? moves_[position - 1] : move).chosen[leaf.variable()];
  });
}

ExprId Unrolling::assign(Move& move, const TotalAssignment& assignment, const Variable& target, std::size_t position,
                         bool may_fault) {
  const ExprId faults = bind(move, assignment.fault, position);
  move.faults = exprs_.either(move.faults, faults);
  // An assignment that faults refutes no value.
  ExprId is_offered = may_fault ? faults : kFalse;
  std::vector<Choice> open;
  for (const Choice& choice : assignment.choices) {
    const ExprId guard = bind(move, choice.guard, position);
    if (guard != kFalse) open.push_back({guard, bind(move, choice.low, position), bind(move, choice.high, position)});
  }
  if (is_offered == kFalse && open.size() == 1 && open[0].low == open[0].high) return open[0].low;
  const ExprId value = any_value(target.domain, move.is_unrefuted);
  for (const Choice& choice : open) {
    is_offered = exprs_.either(is_offered, exprs_.both(choice.guard, exprs_.between(value, choice.low, choice.high)));
  }
  move.is_unrefuted = exprs_.both(move.is_unrefuted, is_offered);
  return value;
}

/// Unless it `may_fault`, its terms mean something only where it does not.
Unrolling::Move Unrolling::move_into(std::size_t position, bool may_fault) {
  const std::vector<Variable>& variables = model().variables;
  const TotalRelation& relation = position == 0 ? total_.initial : total_.next;
  Move move{.chosen = std::vector(variables.size(), kFalse)};
  for (VarId id = 0; id < variables.size(); ++id) {
    if (relation.assignments[id] || (position == 0 && variables[id].is_input())) continue;
    move.chosen[id] = any_value(variables[id].domain, move.is_unrefuted);
  }
  for (const Assignment& assignment : (position == 0 ? model().initial : model().next).assignments) {
    const VarId id = assignment.target;
    move.chosen[id] = assign(move, *relation.assignments[id], variables[id], position, may_fault);
  }
  for (const Total& constraint : relation.constraints) {
    const ExprId faults = bind(move, constraint.fault, position);
    move.faults = exprs_.either(move.faults, faults);
    move.is_unrefuted = exprs_.both(move.is_unrefuted, exprs_.either(faults, bind(move, constraint.value, position)));
  }
  move.is_allowed = exprs_.both(move.is_unrefuted, exprs_.negate(move.faults));
  return move;
}

std::vector<ExprId> Unrolling::path(std::size_t steps) const {
  std::vector<ExprId> conditions;
  for (std::size_t position = 0; position <= steps; ++position) conditions.push_back(moves_[position].is_allowed);
  return conditions;
}

ExprId Unrolling::at(ExprId expr, std::size_t position) { return bind(moves_[position + 1], expr, position + 1); }

Valuation Unrolling::state_after(const Move& move) const {
  Valuation values = plainest_valuation(model());
  for (VarId id = 0; id < values.size(); ++id) {
    if (!model().variables[id].is_input()) values[id] = engine_.value(move.chosen[id]);
  }
  return values;
}

void Unrolling::add_inputs(const Move& move, Valuation& values) const {
  for (VarId id = 0; id < values.size(); ++id) {
    if (model().variables[id].is_input()) values[id] = engine_.value(move.chosen[id]);
  }
}

Trace Unrolling::trace(std::size_t steps) const {
  Trace trace;
  for (std::size_t position = 0; position <= steps; ++position) {
    trace.push_back(state_after(moves_[position]));
    if (position < steps) add_inputs(moves_[position + 1], trace.back());
  }
  return trace;
}

void Unrolling::look_for_fault(const Context& context, std::size_t position) {
  extend_to(position);
  if (moves_[position].faults == kFalse) return;
  const Move faulty = move_into(position, true);
  std::vector<ExprId> conditions = path(position);
  conditions.back() = exprs_.both(faulty.is_unrefuted, faulty.faults);
  if (engine_.steer(conditions) != Answer::Yes) return;
  Trace way = position == 0 ? Trace() : trace(position - 1);
  if (position != 0) add_inputs(faulty, way.back());
  way.push_back(state_after(faulty));
  throw witness::fault_at_end(context, model(), std::move(way));
}

}  // namespace hypersafe::concolic
