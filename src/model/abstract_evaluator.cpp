#include "model/abstract_evaluator.hpp"

#include <bit>

#include "base/deep_stack.hpp"

namespace hypersafe {
namespace {

constexpr std::size_t kLeastWorkPerCall = 64;
constexpr std::size_t kWorkPerCall = 2'000;
constexpr std::size_t kWorkPerNode = 24;
constexpr std::size_t kWorkPerStart = 20'000;

}  // namespace

AbstractEvaluator::AbstractEvaluator(const Exprs& exprs, std::span<const ExprId> roots) : ids_(exprs.below(roots)) {
  unsigned variables = 0;
  nodes_.reserve(ids_.size());
  for (const ExprId id : ids_) {
    Node node{exprs[id]};
    if (node.expr.op == Op::Lookup) node.table = exprs.table(node.expr.args[1]);
    if (is_variable(node.expr.op)) node.leaves = std::uint64_t{1} << (variables++ % 64);
    for (int i = 0; i < arity(node.expr.op); ++i) {
      node.expr.args[i] = index_of(node.expr.args[i]);
      node.leaves |= nodes_[node.expr.args[i]].leaves;
      node.weight = std::min(node.weight + nodes_[node.expr.args[i]].weight, ids_.size());
    }
    nodes_.push_back(std::move(node));
  }
}

AbstractEvaluator::Index AbstractEvaluator::index_of(ExprId id) const {
  return static_cast<Index>(std::lower_bound(ids_.begin(), ids_.end(), id) - ids_.begin());
}

void AbstractEvaluator::start(const std::function<ValueSet(const Expr&)>& values_of_leaf, std::size_t spare_work) {
  trail_.clear();
  narrowed_at_.fill(++clock_);
  for (Node& node : nodes_) {
    node.values = is_variable(node.expr.op) ? values_of_leaf(node.expr) : from_operands(node) & node.expr.range;
    node.computed_at = 0;
  }
  work_ += nodes_.size();
  start_limit_ = work_ + kWorkPerStart + kWorkPerNode * nodes_.size() + spare_work;
}

AbstractEvaluator::Scope::~Scope() {
  for (; owner_.trail_.size() > mark_; owner_.trail_.pop_back()) {
    Saved& saved = owner_.trail_.back();
    owner_.nodes_[saved.index].values = std::move(saved.values);
    owner_.nodes_[saved.index].computed_at = saved.computed_at;
  }
}

AbstractEvaluator::Index AbstractEvaluator::begin_call(ExprId id) {
  const Index index = index_of(id);
  const std::size_t wished = work_ + kWorkPerCall + kWorkPerNode * nodes_[index].weight;
  call_limit_ = std::max(work_ + kLeastWorkPerCall, std::min(wished, start_limit_));
  return index;
}

bool AbstractEvaluator::spend() { return ++work_ < call_limit_; }

bool AbstractEvaluator::is_current(const Node& node) const {
  for (std::uint64_t bits = node.leaves; bits != 0; bits &= bits - 1) {
    if (narrowed_at_[std::countr_zero(bits)] > node.computed_at) return false;
  }
  return true;
}

void AbstractEvaluator::record(Index index, ValueSet values, std::uint64_t computed_at) {
  Node& node = nodes_[index];
  trail_.push_back(
      {index, std::exchange(node.values, std::move(values)), std::exchange(node.computed_at, computed_at)});
}

/// The operator of integer arithmetic that faults where it would overflow.
std::optional<Op> AbstractEvaluator::checked_operation(const Node& node) const {
  if (node.expr.op != Op::Ite || nodes_[node.expr.args[1]].expr.op != Op::Fault) return {};
  const Expr& test = nodes_[node.expr.args[0]].expr;
  const Expr& value = nodes_[node.expr.args[2]].expr;
  const bool is_pair = (test.op == Op::AddOverflows && value.op == Op::Add) ||
                       (test.op == Op::SubtractOverflows && value.op == Op::Subtract) ||
                       (test.op == Op::MultiplyOverflows && value.op == Op::Multiply);
  return is_pair && test.args == value.args ? std::optional(value.op) : std::nullopt;
}

ValueSet AbstractEvaluator::from_operands(const Node& node) const {
  const Expr& expr = node.expr;
  if (arity(expr.op) == 0) return expr.op == Op::Fault ? ValueSet() : expr.range;
  if (const std::optional<Op> op = checked_operation(node)) {
    const Expr& test = nodes_[expr.args[0]].expr;
    return results_without_overflow(*op, nodes_[test.args[0]].values, nodes_[test.args[1]].values);
  }
  const ValueSet& first = nodes_[expr.args[0]].values;
  if (first.empty()) return {};
  const auto select = [&](const ValueSet& then, const ValueSet& otherwise) {
    return !first.is_point() ? then | otherwise : first.contains(0) ? otherwise : then;
  };
  switch (expr.op) {
    case Op::Not: return bound(Op::Not, first.hull(), {}, {});
    case Op::Ite: return select(nodes_[expr.args[1]].values, nodes_[expr.args[2]].values);
    case Op::And: return select(nodes_[expr.args[1]].values, ValueSet::of(0));
    case Op::Or: return select(ValueSet::of(1), nodes_[expr.args[1]].values);
    case Op::Lookup: {
      if (first.size() > kMostTried) return expr.range;
      ValueSet::Runs runs;
      for (const Value index : first.members()) runs.push_back(ValueSet::of(Exprs::look_up(node.table, index)).hull());
      return ValueSet(std::move(runs));
    }
    default: return results_of(expr.op, first, nodes_[expr.args[1]].values);
  }
}

const ValueSet& AbstractEvaluator::evaluate(Index index) {
  const Node& node = nodes_[index];
  if (arity(node.expr.op) == 0 || node.values.is_point() || is_current(node) || !spend()) return node.values;
  const ValueSet found = with_enough_stack([&] {
    if (node.expr.op == Op::Ite && !checked_operation(node)) return fork(node);
    for (const Index operand : node.expr.operands()) evaluate(operand);
    return from_operands(node);
  });
  record(index, node.values & found, clock_);
  return node.values;
}

ValueSet AbstractEvaluator::fork(const Node& node) {
  ValueSet all;
  for (const bool truth : {true, false}) {
    const Scope scope(*this);
    if (narrow(node.expr.args[0], truth)) all = all | evaluate(node.expr.args[truth ? 1 : 2]);
  }
  return all;
}

ValueSet AbstractEvaluator::values(ExprId id) {
  const Index index = begin_call(id);
  ValueSet found = evaluate(index);
  if (found != Interval{0, 1} || arity(nodes_[index].expr.op) == 0) return found;
  for (const bool truth : {true, false}) {
    const Scope scope(*this);
    if (!narrow(begin_call(id), truth)) found = found.without(truth ? 1 : 0);
  }
  return found;
}

bool AbstractEvaluator::assume(ExprId id, const ValueSet& wanted) { return narrow(begin_call(id), wanted); }

bool AbstractEvaluator::assume_by_cases(std::span<const ExprId> conditions) {
  std::vector<std::pair<Index, bool>> facts;
  std::vector<Index> guards;
  for (const ExprId condition : conditions) {
    const Expr& expr = nodes_[facts.emplace_back(index_of(condition), true).first].expr;
    // An assumption says that its node does not fault, which is known only of an operand that is always read.
    if (expr.op == Op::Or) guards.push_back(expr.args[0]);
  }
  call_limit_ = work_ + kWorkPerStart;
  start_limit_ += kWorkPerStart;
  return narrow_by_cases(facts, guards);
}

bool AbstractEvaluator::may_hold(ExprId condition) {
  const Scope scope(*this);
  return assume_true(condition);
}

}  // namespace hypersafe
