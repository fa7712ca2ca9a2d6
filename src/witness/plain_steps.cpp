#include "witness/plain_steps.hpp"

namespace hypersafe::witness {

constexpr std::size_t kTicksPerCheck = 256;
/// To try one value of one variable takes about so many seconds.
constexpr double kEffortPerTick = 2e-7;

namespace {

std::vector<Interval> without_overlaps(std::vector<Interval> values) {
  std::sort(values.begin(), values.end(), [](Interval a, Interval b) { return a.low < b.low; });
  std::vector<Interval> merged;
  for (const Interval own : values) {
    if (merged.empty() || !merged.back().meets(own)) merged.push_back(own);
    merged.back() = merged.back().hull(own);
  }
  return merged;
}

}  // namespace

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
  for (const ExprId constraint : relation.constraints) {
    const Expr node = exprs[constraint];
    for (std::size_t side = 0; side < 2 && node.op == Op::Equal && !node.may_fault(); ++side) {
      const bool is_solved =
          is_variable(exprs[node.args[side]].op) && needed[node.args[side]] > needed[node.args[1 - side]];
      if (is_solved) order.unknowns[needed[node.args[side]] - 1].equal_to = node.args[1 - side];
    }
  }
  return order;
}

std::vector<Interval> PlainSteps::values_of(const Unknown& unknown) {
  if (unknown.assignment != nullptr) {
    Offer offer = offer_of(*unknown.assignment, model_, evaluator_);
    if (!offer.faulted()) return without_overlaps(std::move(offer.values));
    if (!throws_faults) return {};
    met_fault_ = true;
  }
  const Domain& domain = model_.variables[unknown.variable].domain;
  if (unknown.equal_to != kNoExpr) {
    const Value only = evaluator_(unknown.equal_to).value;
    return std::vector<Interval>(domain.contains(only) ? 1 : 0, {only, only});
  }
  if (!domain.has_gaps()) return {domain.range()};
  std::vector<Interval> members;
  for (std::uint64_t code = 0; code <= domain.last_code(); ++code)
    members.push_back({domain.value(code), domain.value(code)});
  return members;
}

bool PlainSteps::meets(ExprId constraint) {
  const Outcome outcome = evaluator_(constraint);
  met_fault_ |= outcome.faulted() && throws_faults;
  return outcome.faulted() ? throws_faults : outcome.is(true);
}

// The evaluator only ever reads values that are chosen, so what it remembers is stale only after backtracking.
void PlainSteps::solve(const Order& order, Valuation& now, Valuation& next, const Visit& visit) {
  std::vector<std::vector<Interval>> untried;
  evaluator_.look_at(now, next);
  for (std::size_t ticks = 0;; ++ticks) {
    if (ticks % kTicksPerCheck == 0) {
      budget_.check();
      budget_.spend(kTicksPerCheck * kEffortPerTick);
    }
    const std::vector<ExprId>& due = order.constraints[untried.size()];
    const bool is_viable = std::all_of(due.begin(), due.end(), [&](ExprId id) { return meets(id); });
    const bool goes_deeper = is_viable && untried.size() < order.unknowns.size();
    if (goes_deeper) {
      const Unknown& deeper = order.unknowns[untried.size()];
      untried.push_back(values_of(deeper));
      if (narrow) narrow(deeper.variable, untried.back());
    } else if (is_viable) {
      const Judgement judgement = !met_fault_           ? Judgement()
                                  : &order == &initial_ ? judge_initial(model_, now, evaluator_)
                                                        : judge_step(model_, now, next, evaluator_);
      if (judgement.fault) throw Error(*judgement.fault);
      if (!visit(now, next)) return;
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
