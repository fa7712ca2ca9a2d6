#include "concolic/unrolling.hpp"

#include "analysis/probe.hpp"

namespace hypersafe::concolic {

Unrolling::Unrolling(Engine& engine, const explore::TotalModel& total, bool may_stutter)
    : engine_(engine), exprs_(engine.exprs()), total_(total), may_stutter_(may_stutter) {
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
  const explore::TotalRelation& relation = position == 0 ? total_.initial : total_.next;
  Move move{.chosen = std::vector(variables.size(), kFalse), .first_unknown = static_cast<VarId>(engine_.run().size())};
  for (VarId id = 0; id < variables.size(); ++id) {
    if (relation.assignments[id] || (position == 0 && variables[id].is_input())) continue;
    move.chosen[id] = any_value(variables[id].domain, move.is_unrefuted);
  }
  const ExprId are_in_domains = move.is_unrefuted;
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
  move.end_of_unknowns = static_cast<VarId>(engine_.run().size());
  if (may_stutter_ && position != 0 && !may_fault) allow_stuttering(move, are_in_domains, position);
  return move;
}

void Unrolling::allow_stuttering(Move& move, ExprId inputs_are_valid, std::size_t position) {
  const Move& before = moves_[position - 1];
  move.stutters = exprs_.either(before.stutters, engine_.add_unknown({0, 1}, 0));
  move.is_allowed = exprs_.ite(move.stutters, inputs_are_valid, move.is_allowed);
  for (VarId id = 0; id < move.chosen.size(); ++id) {
    if (!model().variables[id].is_input())
      move.chosen[id] = exprs_.ite(move.stutters, before.chosen[id], move.chosen[id]);
  }
  move.binding = {};
}

std::vector<ExprId> Unrolling::path(std::size_t steps) const {
  std::vector<ExprId> conditions;
  for (std::size_t position = 0; position <= steps; ++position) conditions.push_back(moves_[position].is_allowed);
  return conditions;
}

ExprId Unrolling::at(ExprId expr, std::size_t position) { return bind(moves_[position + 1], expr, position + 1); }

ExprId Unrolling::term_of(const Expr& leaf, std::size_t position) const {
  return moves_[leaf.op == Op::State ? position : position + 1].chosen[leaf.variable()];
}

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
  if (position != 0) conditions.push_back(exprs_.negate(moves_[position - 1].stutters));
  if (engine_.steer(conditions) != Answer::Yes) return;
  Trace way = position == 0 ? Trace() : trace(position - 1);
  if (position != 0) add_inputs(faulty, way.back());
  way.push_back(state_after(faulty));
  throw analysis::fault_at_end(context, model(), std::move(way));
}

Answer Unrolling::refute_stuttering(std::size_t steps, std::vector<ExprId>& facts) {
  std::size_t position = 0;
  while (position < steps && !engine_.holds(stutters(position))) ++position;
  if (position == steps) return Answer::No;
  const Move& move = moves_[position + 1];
  const auto is_own = [&](VarId unknown) { return move.first_unknown <= unknown && unknown < move.end_of_unknowns; };
  const std::array is_step{exprs_.both(move.is_unrefuted, exprs_.negate(move.faults))};
  Valuation values;
  const Answer has_step = engine_.solve(engine_.with_values(is_step, std::not_fn(is_own), engine_.run()), values);
  // The same inputs and choices are a step of many other states.
  if (has_step == Answer::Yes)
    facts.push_back(exprs_.negate(exprs_.both(move.stutters, engine_.with_values(is_step, is_own, values)[0])));
  return has_step;
}

}  // namespace hypersafe::concolic
