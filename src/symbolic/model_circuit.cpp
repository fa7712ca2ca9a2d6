#include "symbolic/model_circuit.hpp"

#include <fmt/core.h>

#include <bit>

#include "model/freedom.hpp"

namespace hypersafe::symbolic {
namespace {

std::string bit_name(const std::string& name, unsigned bits, unsigned index) {
  return bits == 1 ? name : fmt::format("{}[{}]", name, index);
}

}  // namespace

ModelCircuit::ModelCircuit(Netlist& netlist, const Model& model, Target target)
    : netlist_(netlist),
      exprs_(netlist.exprs),
      model_(model),
      target_(target),
      wiring_(model.variables.size()),
      now_(model.variables.size(), kFalse),
      next_(now_) {
  const ExprId has_started = netlist.latch("$started");
  const ExprId has_failed = netlist.latch("$left_the_model");
  ExprId is_start = choose(model.initial, true);
  for (const ExprId constraint : model.initial.constraints) is_start = exprs_.both(is_start, translate(constraint));

  ExprId is_step = kTrue;
  std::vector<std::vector<ExprId>> latches(now_.size());
  for (VarId id = 0; id < now_.size(); ++id) {
    if (model.variables[id].is_input()) {
      now_[id] = any_value(model.variables[id], "", wiring_[id].chosen, is_step);
    } else {
      latches[id] = add_latches(id, exprs_.negate(has_started));
    }
  }
  binding_ = {};
  is_step = exprs_.both(is_step, choose(model.next, false));
  for (const ExprId constraint : model.next.constraints) {
    probes_.push_back(translate(constraint));
    is_step = exprs_.both(is_step, probes_.back());
  }
  for (const ExprId probe : model.probes) probes_.push_back(translate(probe));
  for (VarId id = 0; id < now_.size(); ++id) {
    const ExprId flipped = exprs_.constant(static_cast<Value>(wiring_[id].flipped));
    const ExprId code = exprs_.make(Op::BitXor, encode(model.variables[id].domain, next_[id]), flipped);
    for (unsigned i = 0; i < latches[id].size(); ++i) netlist.connect(latches[id][i], code, i);
  }

  is_reached_ = exprs_.both(exprs_.negate(has_failed), exprs_.either(has_started, is_start));
  moves_on_ = exprs_.both(is_reached_, is_step);
  netlist.connect(has_started, kTrue);
  netlist.connect(has_failed, exprs_.negate(moves_on_));
  const ExprId in_step = exprs_.both(is_step, translate(target.in_step));
  bad_ = exprs_.both(is_reached_, exprs_.either(translate(target.in_state), in_step));
}

std::vector<ExprId> ModelCircuit::add_latches(VarId id, ExprId is_first) {
  const Variable& variable = model_.variables[id];
  const Expr first_code = exprs_[encode(variable.domain, now_[id])];
  const bool has_constant_start = first_code.op == Op::Constant;
  Wiring& wiring = wiring_[id];
  wiring.latch = netlist_.latches();
  wiring.flipped = has_constant_start ? static_cast<std::uint64_t>(first_code.range.low) : 0;
  std::vector<ExprId> latches;
  std::vector<ExprId> bits;
  for (unsigned i = 0; i < variable.domain.bits(); ++i) {
    const bool is_flipped = ((wiring.flipped >> i) & 1) != 0;
    latches.push_back(netlist_.latch((is_flipped ? "!" : "") + bit_name(variable.name, variable.domain.bits(), i)));
    bits.push_back(is_flipped ? exprs_.negate(latches.back()) : latches.back());
  }
  ExprId holds_while_reached = kTrue;
  const ExprId stored = decode(variable.domain, bits, holds_while_reached);
  now_[id] = has_constant_start ? stored : exprs_.ite(is_first, now_[id], stored);
  return latches;
}

ExprId ModelCircuit::decode(const Domain& domain, std::span<const ExprId> bits, ExprId& is_valid) {
  const ExprId code = exprs_.number_of(bits);
  const ExprId last = exprs_.constant(static_cast<Value>(domain.last_code()));
  if (static_cast<std::size_t>(std::popcount(domain.last_code())) != bits.size()) {
    // Codes are compared without a sign.
    const ExprId sign = exprs_.constant(bits.size() == 64 ? kLeastValue : 0);
    const ExprId shifted = exprs_.make(Op::BitXor, code, sign);
    is_valid = exprs_.both(is_valid, exprs_.at_most(shifted, exprs_.make(Op::BitXor, last, sign)));
  }
  return domain.value_of(exprs_, code);
}

ExprId ModelCircuit::encode(const Domain& domain, ExprId value) {
  if (!domain.has_gaps()) return exprs_.make(Op::Subtract, value, exprs_.constant(domain.range().low));
  ExprId code = kFalse;
  for (std::uint64_t i = 1; i <= domain.last_code(); ++i) {
    const ExprId matches = exprs_.equal(value, exprs_.constant(domain.value(i)));
    code = exprs_.ite(matches, exprs_.constant(static_cast<Value>(i)), code);
  }
  return code;
}

ExprId ModelCircuit::any_value(const Variable& variable, const char* suffix, std::optional<std::size_t>& first,
                               ExprId& is_valid) {
  first = netlist_.inputs();
  std::vector<ExprId> bits;
  for (unsigned i = 0; i < variable.domain.bits(); ++i)
    bits.push_back(netlist_.input(bit_name(variable.name + suffix, variable.domain.bits(), i)));
  return decode(variable.domain, bits, is_valid);
}

ExprId ModelCircuit::choose(const Relation& relation, bool is_start) {
  std::vector<ExprId>& chosen = is_start ? now_ : next_;
  std::vector<bool> is_computed(chosen.size());
  for (const Assignment& assignment : relation.assignments) is_computed[assignment.target] = is_single(assignment);
  ExprId is_allowed = kTrue;
  for (VarId id = 0; id < chosen.size(); ++id) {
    if (is_computed[id] || model_.variables[id].is_input()) continue;
    chosen[id] = any_value(model_.variables[id], is_start ? "$initial" : "$next",
                           is_start ? wiring_[id].start : wiring_[id].chosen, is_allowed);
  }
  for (const Assignment& assignment : relation.assignments) {
    std::vector<Choice> choices;
    for (const Choice& choice : assignment.choices)
      choices.push_back({translate(choice.guard), translate(choice.low), translate(choice.high)});
    if (is_computed[assignment.target]) {
      chosen[assignment.target] = choices[0].low;
    } else {
      is_allowed = exprs_.both(is_allowed, is_offered(exprs_, choices, chosen[assignment.target]));
    }
  }
  return is_allowed;
}

ExprId ModelCircuit::translate(ExprId root) {
  return binding_.bind(exprs_, root,
                       [&](const Expr& leaf) { return (leaf.op == Op::Next ? next_ : now_)[leaf.variable()]; });
}

Trace ModelCircuit::run_of(const Context& context, std::string_view bits, std::size_t positions) const {
  Trace run(positions + 1, plainest_valuation(model_));
  const auto read = [&](VarId id, std::optional<std::size_t> first, std::size_t position, Valuation& valuation) {
    if (!first) return;
    const Domain& domain = model_.variables[id].domain;
    std::uint64_t code = 0;
    for (unsigned i = 0; i < domain.bits(); ++i)
      code |= std::uint64_t{bits.at(position * netlist_.inputs() + *first + i) == '1'} << i;
    valuation[id] = domain.value(std::min(code, domain.last_code()));
  };
  Evaluator evaluator(context);
  const auto compute = [&](const Relation& relation, const Valuation& now, Valuation& chosen) {
    evaluator.look_at(now, chosen);
    for (const Assignment& assignment : relation.assignments) {
      if (is_single(assignment)) chosen[assignment.target] = evaluator(assignment.choices[0].low).value;
    }
  };
  for (VarId id = 0; id < wiring_.size(); ++id) read(id, wiring_[id].start, 0, run[0]);
  compute(model_.initial, run[0], run[0]);
  for (std::size_t position = 0; position < positions; ++position) {
    evaluator.look_at(run[position], run[position]);
    if (evaluator(target_.in_state).is(true)) {
      // No step need leave that state, so the last inputs mean nothing.
      run[position + 1] = run[position];
      run.resize(position + 2);
      break;
    }
    for (VarId id = 0; id < wiring_.size(); ++id)
      read(id, wiring_[id].chosen, position, run[model_.variables[id].is_input() ? position : position + 1]);
    compute(model_.next, run[position], run[position + 1]);
  }
  return run;
}

}  // namespace hypersafe::symbolic
