#include "witness/plain_steps.hpp"

namespace hypersafe::witness {

PlainSteps::PlainSteps(const Context& context, const Model& model, const std::vector<Role>& roles, const Budget& budget)
    : model_(model),
      budget_(budget),
      evaluator_(context),
      initial_(order_of(model.initial, roles, true)),
      step_(order_of(model.next, roles, false)) {}

PlainSteps::Order PlainSteps::order_of(const Relation& relation, const std::vector<Role>& roles,
                                       bool is_initial) const {
  Order order;
  std::vector<bool> is_assigned(roles.size());
  for (const Assignment& assignment : relation.assignments) is_assigned[assignment.target] = true;
  for (VarId id = 0; id < roles.size(); ++id) {
    if (roles[id] == Role::Input && !is_initial) order.unknowns.push_back({id, true, nullptr});
  }
  for (VarId id = 0; id < roles.size(); ++id) {
    if (roles[id] == Role::State && !is_assigned[id]) order.unknowns.push_back({id, is_initial, nullptr});
  }
  for (const Assignment& assignment : relation.assignments) {
    if (roles[assignment.target] == Role::State) order.unknowns.push_back({assignment.target, is_initial, &assignment});
  }

  const Exprs& exprs = evaluator_.context().exprs;
  std::unordered_map<ExprId, std::size_t> needed;
  for (std::size_t i = 0; i < order.unknowns.size(); ++i) {
    const Variable& variable = model_.variables[order.unknowns[i].variable];
    needed[order.unknowns[i].is_now ? variable.now : variable.next] = i + 1;
  }
  for (const ExprId id : exprs.below(relation.constraints)) {
    const Expr node = exprs[id];
    std::size_t& own = needed[id];
    for (const ExprId operand : node.operands()) own = std::max(own, needed[operand]);
  }
  order.constraints.resize(order.unknowns.size() + 1);
  for (const ExprId constraint : relation.constraints) order.constraints[needed[constraint]].push_back(constraint);
  return order;
}

std::vector<Interval> PlainSteps::values_of(const Unknown& unknown) {
  if (unknown.assignment != nullptr) {
    Offer offer = offer_of(*unknown.assignment, model_, evaluator_);
    return offer.faulted() ? std::vector<Interval>{} : std::move(offer.values);
  }
  const Domain& domain = model_.variables[unknown.variable].domain;
  if (!domain.has_gaps()) return {domain.range()};
  std::vector<Interval> members;
  for (std::uint64_t code = 0; code <= domain.last_code(); ++code)
    members.push_back({domain.value(code), domain.value(code)});
  return members;
}

// The evaluator only ever reads values that are chosen, so what it remembers is stale only after backtracking.
void PlainSteps::solve(const Order& order, Valuation& now, Valuation& next, const Visit& visit) {
  std::vector<std::vector<Interval>> untried;
  evaluator_.look_at(now, next);
  for (std::size_t ticks = 0;; ++ticks) {
    if (ticks % 256 == 0) budget_.check();
    const std::vector<ExprId>& due = order.constraints[untried.size()];
    const bool is_viable = std::all_of(due.begin(), due.end(), [&](ExprId id) { return evaluator_(id).is(true); });
    const bool goes_deeper = is_viable && untried.size() < order.unknowns.size();
    if (goes_deeper) {
      untried.push_back(values_of(order.unknowns[untried.size()]));
    } else if (is_viable && !visit(now, next)) {
      return;
    }
    if (!goes_deeper || untried.back().empty()) evaluator_.look_at(now, next);
    while (!untried.empty() && untried.back().empty()) untried.pop_back();
    if (untried.empty()) return;
    const Unknown& unknown = order.unknowns[untried.size() - 1];
    Interval& values = untried.back().front();
    (unknown.is_now ? now : next)[unknown.variable] = values.low;
    if (values.is_point()) {
      untried.back().erase(untried.back().begin());
    } else {
      ++values.low;
    }
  }
}

void PlainSteps::for_each_initial(const Visit& visit) {
  Valuation state = plainest_valuation(model_);
  solve(initial_, state, state, visit);
}

void PlainSteps::for_each_step(const Valuation& state, const Visit& visit) {
  Valuation now = state;
  Valuation next = plainest_valuation(model_);
  solve(step_, now, next, visit);
}

}  // namespace hypersafe::witness
