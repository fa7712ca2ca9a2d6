#include "model/faults.hpp"

#include "model/refute.hpp"

namespace hypersafe {

Total FaultAnalysis::known(ExprId id) const { return exprs_[id].may_fault() ? totals_.at(id) : Total{id, kFalse}; }

Total FaultAnalysis::split_node(const Expr& node) {
  if (node.op == Op::Fault) return {kFalse, kTrue};
  const Total a = known(node.args[0]);
  const Total b = known(node.args[1]);
  const Total c = known(node.args[2]);
  ExprId value = exprs_.make(node.op, a.value, b.value, c.value);
  ExprId later_fault = b.fault;
  if (node.op == Op::And) later_fault = exprs_.both(a.value, b.fault);
  if (node.op == Op::Or) later_fault = exprs_.both(exprs_.negate(a.value), b.fault);
  if (node.op == Op::Ite) {
    later_fault = exprs_.ite(a.value, b.fault, c.fault);
    if (b.fault == kTrue || c.fault == kTrue) value = b.fault == kTrue ? c.value : b.value;
  }
  return {value, exprs_.either(a.fault, later_fault)};
}

Total FaultAnalysis::split_unproved(ExprId root) {
  const auto is_settled = [&](ExprId id) { return !exprs_[id].may_fault() || totals_.contains(id); };
  for (const ExprId id : exprs_.below({&root, 1}, is_settled)) {
    if (!is_settled(id)) totals_[id] = split_node(exprs_[id]);
  }
  return known(root);
}

ExprId FaultAnalysis::unless_impossible(ExprId fault) {
  const auto [entry, is_new] = impossible_.try_emplace(fault, false);
  if (is_new) entry->second = refute(exprs_, fault);
  return entry->second ? kFalse : fault;
}

Total FaultAnalysis::split(ExprId root) {
  const Total total = split_unproved(root);
  return {total.value, unless_impossible(total.fault)};
}

// The test moves into the arms of a `case`, where most of it folds away.
ExprId FaultAnalysis::escapes(ExprId value, const Model& model, const Domain& domain) {
  const auto is_member_variable = [&](const Expr& node) {
    if (!is_variable(node.op)) return false;
    const Domain& own = model.variables[node.variable()].domain;
    if (own.last_code() > domain.last_code() || !domain.has_gaps()) return false;
    for (std::uint64_t code = 0; code <= own.last_code(); ++code) {
      if (!domain.contains(own.value(code))) return false;
    }
    return true;
  };
  std::unordered_map<ExprId, ExprId> tests;
  for (std::vector<ExprId> pending{value}; !pending.empty();) {
    const ExprId id = pending.back();
    const Expr node = exprs_[id];
    if (node.op != Op::Ite || (!domain.has_gaps() && node.range.within(domain.range()))) {
      tests[id] = is_member_variable(node) ? kFalse : exprs_.negate(domain.covers(exprs_, id, id));
    } else if (!tests.contains(node.args[1]) || !tests.contains(node.args[2])) {
      pending.push_back(node.args[tests.contains(node.args[1]) ? 2 : 1]);
      continue;
    } else {
      tests[id] = exprs_.ite(node.args[0], tests.at(node.args[1]), tests.at(node.args[2]));
    }
    pending.pop_back();
  }
  return tests[value];
}

ExprId FaultAnalysis::escapes(ExprId low, ExprId high, const Model& model, const Domain& domain) {
  if (low != high && domain.has_gaps()) return exprs_.negate(domain.covers(exprs_, low, high));
  // Without gaps, a range lies inside exactly when both of its ends do.
  const ExprId low_escapes = escapes(low, model, domain);
  return low == high ? low_escapes : exprs_.either(low_escapes, escapes(high, model, domain));
}

ExprId FaultAnalysis::is(ExprId condition, bool truth) {
  const Total total = split_unproved(condition);
  return exprs_.both(exprs_.negate(total.fault), truth ? total.value : exprs_.negate(total.value));
}

TotalAssignment FaultAnalysis::split(const Assignment& assignment, const Model& model) {
  const Domain& domain = model.variables[assignment.target].domain;
  TotalAssignment total;
  for (const Choice& choice : assignment.choices) {
    const Total guard = split_unproved(choice.guard);
    const Total low = split_unproved(choice.low);
    const Total high = split_unproved(choice.high);
    total.choices.push_back({guard.value, low.value, high.value});
    const ExprId outside = escapes(low.value, high.value, model, domain);
    total.fault = exprs_.either(total.fault, unless_impossible(guard.fault));
    for (const ExprId fault : {low.fault, high.fault, outside}) {
      total.fault = exprs_.either(total.fault, unless_impossible(exprs_.both(guard.value, fault)));
    }
  }
  return total;
}

}  // namespace hypersafe
