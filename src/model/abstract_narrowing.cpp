#include <bit>

#include "base/collections.hpp"
#include "base/deep_stack.hpp"
#include "model/abstract_evaluator.hpp"

// The part of AbstractEvaluator that goes backwards, from what a node is to what its operands can be.
namespace hypersafe {

bool AbstractEvaluator::narrow(Index index, const ValueSet& wanted) {
  const Node& node = nodes_[index];
  // Logic passes the demand straight down. Evaluating it first would make a long conjunction quadratic.
  const bool is_logic = node.expr.op >= Op::Not && node.expr.op <= Op::Or;
  const ValueSet result = (is_logic ? node.values : evaluate(index)) & wanted;
  if (result.empty()) return false;
  if (result != node.values) {
    if (is_variable(node.expr.op)) narrowed_at_[std::countr_zero(node.leaves)] = ++clock_;
    record(index, result, node.computed_at);
  }
  return arity(node.expr.op) == 0 || !spend() || with_enough_stack([&] { return narrow_operands(node, result); });
}

bool AbstractEvaluator::narrow_operands(const Node& node, const ValueSet& result) {
  const Op op = node.expr.op;
  const Index a = node.expr.args[0];
  const Index b = node.expr.args[1];
  const bool truth = !result.contains(0);
  if (const std::optional<Op> checked = checked_operation(node)) {
    return *checked == Op::Multiply || narrow_sum(*checked, nodes_[a], result, false);
  }
  switch (op) {
    case Op::Not: return !result.is_point() || narrow(a, !truth);
    case Op::Ite:
      return either([&] { return narrow(a, true) && narrow(b, result); },
                    [&] { return narrow(a, false) && narrow(node.expr.args[2], result); });
    case Op::And:
    case Op::Or:
      if (!result.is_point()) return true;
      if (truth == (op == Op::And)) return narrow(a, truth) && narrow(b, truth);
      return either([&] { return narrow(a, truth); }, [&] { return narrow(b, truth); });
    case Op::Equal:
    case Op::Less: return !result.is_point() || narrow_comparison(node, truth);
    case Op::Add:
    case Op::Subtract: return narrow_sum(op, node, result, true);
    default: return narrow_by_trying(node, result);
  }
}

bool AbstractEvaluator::narrow_comparison(const Node& node, bool truth) {
  const Index a = node.expr.args[0];
  const Index b = node.expr.args[1];
  const ValueSet left = evaluate(a);
  const ValueSet right = evaluate(b);
  if (left.empty() || right.empty()) return false;
  if (node.expr.op == Op::Equal && truth) return narrow(a, right) && narrow(b, ValueSet(nodes_[a].values));
  if (node.expr.op == Op::Equal) {
    return (!right.is_point() || narrow(a, left.without(right.hull().low))) &&
           (!left.is_point() || narrow(b, right.without(left.hull().low)));
  }
  if (!truth)
    return narrow(a, Interval{right.hull().low, kGreatestValue}) && narrow(b, Interval{kLeastValue, left.hull().high});
  return left.hull().low < right.hull().high && narrow(a, Interval{kLeastValue, right.hull().high - 1}) &&
         narrow(b, Interval{left.hull().low + 1, kGreatestValue});
}

bool AbstractEvaluator::narrow_sum(Op op, const Node& operands, const ValueSet& result, bool may_wrap) {
  const Index a = operands.expr.args[0];
  const Index b = operands.expr.args[1];
  const auto results = may_wrap ? results_of : results_without_overflow;
  if (!narrow(a, results(op == Op::Add ? Op::Subtract : Op::Add, result, evaluate(b)))) return false;
  const ValueSet& left = nodes_[a].values;
  return narrow(b, op == Op::Add ? results(Op::Subtract, result, left) : results(Op::Subtract, left, result));
}

bool AbstractEvaluator::narrow_by_trying(const Node& node, const ValueSet& result) {
  const Expr& expr = node.expr;
  const int open = nodes_[expr.args[1]].values.is_point() ? 0 : 1;
  const ValueSet& fixed = nodes_[expr.args[1 - open]].values;
  const ValueSet& tried = nodes_[expr.args[open]].values;
  if (!fixed.is_point() || tried.size() > kMostTried) return true;
  ValueSet::Runs fitting;
  for (const Value value : tried.members()) {
    const Value other = fixed.hull().low;
    const Value outcome = expr.op == Op::Lookup ? Exprs::look_up(node.table, value)
                          : open == 0           ? apply(expr.op, value, other)
                                                : apply(expr.op, other, value);
    if (result.contains(outcome)) fitting.push_back({value, value});
  }
  return narrow(expr.args[open], ValueSet(std::move(fitting)));
}

/// The variables that an assumption narrows, in order; nothing if it cannot hold.
std::optional<std::vector<AbstractEvaluator::Saved>> AbstractEvaluator::leaves_under(const Assumption& assumption) {
  const Scope scope(*this);
  const std::size_t mark = trail_.size();
  if (!assumption()) return {};
  std::vector<Index> indices;
  for (const Saved& saved : std::span(trail_).subspan(mark)) {
    if (is_variable(nodes_[saved.index].expr.op)) indices.push_back(saved.index);
  }
  sort_unique(indices);
  work_ += indices.size();
  std::vector<Saved> leaves;
  leaves.reserve(indices.size());
  for (const Index index : indices) leaves.push_back({index, nodes_[index].values, 0});
  return leaves;
}

bool AbstractEvaluator::either(const Assumption& first, const Assumption& second) {
  const std::optional<std::vector<Saved>> left = leaves_under(first);
  if (!left) return second();
  if (left->empty()) return true;
  const std::optional<std::vector<Saved>> right = leaves_under(second);
  for (const Saved& leaf : *left) {
    if (!right) {
      narrow(leaf.index, leaf.values);
      continue;
    }
    const auto other = std::lower_bound(right->begin(), right->end(), leaf.index,
                                        [](const Saved& saved, Index index) { return saved.index < index; });
    if (other != right->end() && other->index == leaf.index) narrow(leaf.index, leaf.values | other->values);
  }
  return true;
}

bool AbstractEvaluator::narrow_by_cases(std::vector<std::pair<Index, bool>>& facts, std::span<const Index> guards) {
  for (const auto& [index, truth] : facts) {
    if (!spend()) return true;
    if (!narrow(index, truth)) return false;
  }
  while (!guards.empty() && evaluate(guards[0]).is_point()) guards = guards.subspan(1);
  if (guards.empty()) return true;
  const auto in_case = [&](bool truth) {
    facts.emplace_back(guards[0], truth);
    const bool is_possible =
        narrow(guards[0], truth) && with_enough_stack([&] { return narrow_by_cases(facts, guards.subspan(1)); });
    facts.pop_back();
    return is_possible;
  };
  return either([&] { return in_case(true); }, [&] { return in_case(false); });
}

}  // namespace hypersafe
