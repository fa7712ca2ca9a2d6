#include "compose/circuit/copy_circuit.hpp"

#include <fmt/core.h>

#include <bit>

namespace hypersafe::compose {
namespace {

std::string bit_name(const std::string& name, unsigned bits, unsigned index) {
  return bits == 1 ? name : fmt::format("{}[{}]", name, index);
}

}  // namespace

CopyCircuit::CopyCircuit(Netlist& netlist, const explore::TotalModel& total, std::span<const ExprId> observed,
                         const std::string& name, ExprId is_first)
    : now(total.model.variables.size(), kFalse),
      next(now),
      netlist_(netlist),
      exprs_(netlist.exprs),
      model_(total.model),
      name_(name + '.') {
  const explore::Slice slice(exprs_, total, observed, {.free_as_inputs = false});
  std::vector<bool> is_stored;
  for (const Variable& variable : model_.variables) is_stored.push_back(!variable.is_input());
  const Phase start = solve(model_.initial, total.initial, is_stored, now);

  Phase inputs;
  std::vector<std::vector<ExprId>> latches(now.size());
  std::vector<Value> flipped(now.size());
  for (VarId id = 0; id < now.size(); ++id) {
    const Variable& variable = model_.variables[id];
    if (variable.is_input()) {
      now[id] = any_value(variable, "", inputs);
      continue;
    }
    // A constant start needs no multiplexer: the bits that are 1 in it are stored negated.
    const Expr first_code = exprs_[encode(variable.domain, now[id])];
    flipped[id] = first_code.op == Op::Constant ? first_code.range.low : 0;
    std::vector<ExprId> bits;
    for (unsigned i = 0; i < variable.domain.bits(); ++i) {
      const bool is_flipped = ((flipped[id] >> i) & 1) != 0;
      latches[id].push_back(
          netlist.latch((is_flipped ? "!" : "") + bit_name(name_ + variable.name, variable.domain.bits(), i)));
      bits.push_back(is_flipped ? exprs_.negate(latches[id].back()) : latches[id].back());
      if (slice.roles[id] != explore::Slice::Role::Dropped) state.push_back(latches[id].back());
    }
    ExprId unchecked = kTrue;
    const ExprId stored = decode(variable.domain, bits, unchecked);
    now[id] = first_code.op == Op::Constant ? stored : exprs_.ite(is_first, now[id], stored);
  }

  translated_.clear();
  const Phase step = solve(model_.next, total.next, is_stored, next);
  for (VarId id = 0; id < now.size(); ++id) {
    const ExprId code =
        exprs_.make(Op::BitXor, encode(model_.variables[id].domain, next[id]), exprs_.constant(flipped[id]));
    for (unsigned i = 0; i < latches[id].size(); ++i) netlist.connect(latches[id][i], code, i);
  }
  for (const Fairness& condition : total.fairness)
    fairness.push_back({translate(condition.request), translate(condition.grant)});

  const ExprId has_started = exprs_.either(exprs_.negate(is_first), start.allowed);
  const ExprId is_step = exprs_.both(inputs.allowed, step.allowed);
  const ExprId fault = exprs_.either(exprs_.both(is_first, start.faults), exprs_.both(is_step, step.faults));
  is_path = exprs_.both(has_started, is_step);
  const ExprId was_path =
      is_path == kTrue ? kTrue : exprs_.negate(netlist.earlier(name_ + "$left_the_model", exprs_.negate(is_path)));
  is_reached = exprs_.both(was_path, has_started);
  faults = exprs_.both(is_reached, fault);
  is_path = exprs_.both(was_path, is_path);
}

ExprId CopyCircuit::decode(const Domain& domain, std::span<const ExprId> bits, ExprId& in_range) {
  ExprId code = kFalse;
  for (std::size_t i = 0; i < bits.size(); ++i) {
    code = exprs_.make(Op::BitOr, exprs_.make(Op::ShiftLeft, bits[i], exprs_.constant(static_cast<Value>(i))), code);
  }
  const ExprId last = exprs_.constant(static_cast<Value>(domain.last_code()));
  if (static_cast<std::size_t>(std::popcount(domain.last_code())) != bits.size()) {
    // Codes are compared without a sign.
    const ExprId sign = exprs_.constant(bits.size() == 64 ? kLeastValue : 0);
    const ExprId shifted = exprs_.make(Op::BitXor, code, sign);
    in_range = exprs_.both(in_range, exprs_.at_most(shifted, exprs_.make(Op::BitXor, last, sign)));
  }
  if (!domain.has_gaps()) return exprs_.make(Op::Add, code, exprs_.constant(domain.range().low));
  std::vector<Value> members;
  for (std::uint64_t i = 0; i <= domain.last_code(); ++i) members.push_back(domain.value(i));
  return exprs_.make(Op::Lookup, code, exprs_.add_table(std::move(members)));
}

ExprId CopyCircuit::encode(const Domain& domain, ExprId value) {
  if (!domain.has_gaps()) return exprs_.make(Op::Subtract, value, exprs_.constant(domain.range().low));
  ExprId code = kFalse;
  for (std::uint64_t i = 1; i <= domain.last_code(); ++i) {
    const ExprId matches = exprs_.equal(value, exprs_.constant(domain.value(i)));
    code = exprs_.ite(matches, exprs_.constant(static_cast<Value>(i)), code);
  }
  return code;
}

ExprId CopyCircuit::any_value(const Variable& variable, const std::string& suffix, Phase& phase) {
  std::vector<ExprId> bits;
  for (unsigned i = 0; i < variable.domain.bits(); ++i)
    bits.push_back(netlist_.input(bit_name(name_ + variable.name + suffix, variable.domain.bits(), i)));
  return decode(variable.domain, bits, phase.allowed);
}

CopyCircuit::Phase CopyCircuit::solve(const Relation& order, const explore::TotalRelation& relation,
                                      const std::vector<bool>& marked, std::vector<ExprId>& chosen) {
  const std::string suffix = &chosen == &now ? "$initial" : "$next";
  Phase phase;
  const auto require = [&](ExprId condition, ExprId fault) {
    phase.allowed = exprs_.both(phase.allowed, exprs_.either(condition, fault));
    phase.faults = exprs_.either(phase.faults, fault);
  };
  for (VarId id = 0; id < chosen.size(); ++id) {
    if (marked[id] && !relation.assignments[id]) chosen[id] = any_value(model_.variables[id], suffix, phase);
  }
  for (const Assignment& source : order.assignments) {
    const TotalAssignment& assignment = relation.assignments[source.target].value();
    const Choice first = assignment.choices[0];
    if (assignment.choices.size() == 1 && first.low == first.high && assignment.fault == kFalse) {
      chosen[source.target] = translate(first.low);
      continue;
    }
    chosen[source.target] = any_value(model_.variables[source.target], suffix, phase);
    ExprId is_offered = kFalse;
    for (const Choice& choice : assignment.choices) {
      const Choice own{translate(choice.guard), translate(choice.low), translate(choice.high)};
      is_offered =
          exprs_.either(is_offered, exprs_.both(own.guard, exprs_.between(chosen[source.target], own.low, own.high)));
    }
    require(is_offered, translate(assignment.fault));
  }
  for (const Total& constraint : relation.constraints) {
    const ExprId holds = translate(constraint.value);
    require(holds, translate(constraint.fault));
  }
  return phase;
}

ExprId CopyCircuit::translate(ExprId root) {
  const auto is_known = [&](ExprId id) { return translated_.contains(id); };
  for (const ExprId id : exprs_.below({&root, 1}, is_known)) {
    if (is_known(id)) continue;
    Expr node = exprs_[id];
    for (int i = 0; i < arity(node.op); ++i) node.args[i] = translated_.at(node.args[i]);
    translated_[id] = is_variable(node.op)  ? (node.op == Op::Next ? next : now)[node.variable()]
                      : arity(node.op) == 0 ? id
                                            : exprs_.make(node.op, node.args[0], node.args[1], node.args[2]);
  }
  return translated_.at(root);
}

}  // namespace hypersafe::compose
