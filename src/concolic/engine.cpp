#include "concolic/engine.hpp"

#include <stdexcept>
#include <unordered_map>

#include "base/collections.hpp"
#include "source/limits.hpp"

namespace hypersafe::concolic {
namespace {

/// This many arithmetic operations in a row, as in a hash, are hard even if each is linear.
constexpr unsigned kLongChain = 12;
constexpr unsigned kRandomTries = 2;
constexpr double kEffortPerCondition = 1e-6;

bool is_non_linear(const Exprs& exprs, const Expr& node) {
  const bool multiplies =
      (node.op >= Op::Multiply && node.op <= Op::ModuloUnsigned) || node.op == Op::MultiplyOverflows;
  return multiplies && exprs[node.args[0]].op != Op::Constant && exprs[node.args[1]].op != Op::Constant;
}

std::vector<ExprId> long_chains(const Exprs& exprs, std::span<const ExprId> nodes) {
  std::unordered_map<ExprId, unsigned> lengths;
  std::vector<ExprId> found;
  for (const ExprId id : nodes) {
    const Expr node = exprs[id];
    const bool is_arithmetic = node.op >= Op::Add;
    unsigned length = 0;
    for (const ExprId operand : node.operands()) length = std::max(length, lengths[operand]);
    lengths[id] = is_arithmetic ? length + 1 : node.op == Op::Ite ? length : 0;
    if (is_arithmetic && length + 1 == kLongChain) found.push_back(id);
  }
  return found;
}

}  // namespace

Engine::Engine(const Exprs& exprs, const Budget& budget)
    : budget_(budget), solver_(scratch_.exprs, budget), evaluator_(scratch_) {
  scratch_.exprs = exprs;
  evaluator_.look_at(run_, run_);
}

ExprId Engine::add_unknown(Interval range, Value in_run) {
  if (range.is_point()) return exprs().constant(range.low);
  run_.push_back(std::clamp(in_run, range.low, range.high));
  return exprs().variable(Op::Input, static_cast<VarId>(run_.size() - 1), range);
}

std::vector<ExprId> Engine::with_values(std::span<const ExprId> terms, const std::function<bool(VarId)>& is_chosen,
                                        const Valuation& values) {
  return exprs().substitute(terms, [&](ExprId id) {
    const Expr node = exprs()[id];
    return is_variable(node.op) && is_chosen(node.variable()) ? exprs().constant(values[node.variable()]) : kNoExpr;
  });
}

Answer Engine::solve(std::span<const ExprId> conditions, Valuation& values) {
  budget_.check();
  if (exprs().size() > limits::kExpressionNodes / 2) throw Stopped(StopCause::Memory);
  append(values, std::span(run_).subspan(values.size()));
  return contains(conditions, kFalse) ? Answer::No : solver_.solve(conditions, effort_per_query_, values);
}

void Engine::adopt(Valuation values, std::span<const ExprId> conditions) {
  run_ = std::move(values);
  evaluator_.look_at(run_, run_);
  if (!std::all_of(conditions.begin(), conditions.end(), [&](ExprId id) { return holds(id); })) {
    throw std::logic_error("the solver's values do not meet their conditions");
  }
}

Answer Engine::steer(std::span<const ExprId> conditions) {
  budget_.check();
  budget_.spend(kEffortPerCondition * static_cast<double>(conditions.size() + 1));
  if (std::all_of(conditions.begin(), conditions.end(), [&](ExprId id) { return holds(id); })) return Answer::Yes;
  // Terms that were too hard once usually are again, so the order changes.
  const bool expects_hard_terms = made_concrete_;
  const Answer first = expects_hard_terms ? steer_past_hard_terms(conditions) : steer_exactly(conditions);
  if (first != Answer::GaveUp) return first;
  return expects_hard_terms ? steer_exactly(conditions) : steer_past_hard_terms(conditions);
}

Answer Engine::steer_exactly(std::span<const ExprId> conditions) {
  Valuation values;
  const Answer answer = solve(conditions, values);
  if (answer == Answer::Yes) adopt(std::move(values), conditions);
  return answer;
}

Answer Engine::steer_past_hard_terms(std::span<const ExprId> conditions) {
  const std::vector<ExprId> nodes = exprs().below(conditions);
  std::vector<ExprId> non_linear;
  std::vector<ExprId> factors;
  for (const ExprId id : nodes) {
    if (!is_non_linear(exprs(), exprs()[id])) continue;
    non_linear.push_back(id);
    factors.push_back(exprs()[id].args[1]);
  }
  if (const Answer answer = steer_past(conditions, non_linear, factors); answer != Answer::GaveUp) return answer;
  const std::vector<ExprId> chains = long_chains(exprs(), nodes);
  if (const Answer answer = steer_past(conditions, chains, chains); answer != Answer::GaveUp) return answer;
  // No one term is to blame: the earlier half of the run stays as it is.
  const std::vector<ExprId> leaves = exprs().leaves(conditions);
  return leaves.size() > 1 && steer_with(conditions, std::span(leaves).first(leaves.size() / 2), run_) ? Answer::Yes
                                                                                                       : Answer::GaveUp;
}

/// `hard` is sorted. Those terms become easy once the `fixed` ones are concrete.
Answer Engine::steer_past(std::span<const ExprId> conditions, std::span<const ExprId> hard,
                          std::span<const ExprId> fixed) {
  if (hard.empty()) return Answer::GaveUp;
  // With any value allowed for a hard term, No is still exact, and Yes gives values that suit the other conditions.
  const std::vector<ExprId> relaxed = exprs().substitute(conditions, [&](ExprId id) {
    return std::binary_search(hard.begin(), hard.end(), id) ? add_unknown(exprs()[id].range, 0) : kNoExpr;
  });
  Valuation values;
  const Answer answer = solve(relaxed, values);
  if (answer == Answer::No) return answer;
  const std::vector<ExprId> leaves = exprs().leaves(fixed);
  if (steer_with(conditions, leaves, run_) || (answer == Answer::Yes && steer_with(conditions, leaves, values)))
    return Answer::Yes;
  for (unsigned i = 0; i < kRandomTries; ++i) {
    for (const ExprId leaf : leaves) {
      const Interval range = exprs()[leaf].range;
      const std::uint64_t offset = range == Interval::all() ? random_() : random_() % (range.width() + 1);
      values[exprs()[leaf].variable()] = apply(Op::Add, range.low, static_cast<Value>(offset));
    }
    if (steer_with(conditions, leaves, values)) return Answer::Yes;
  }
  return Answer::GaveUp;
}

bool Engine::steer_with(std::span<const ExprId> conditions, std::span<const ExprId> leaves, Valuation values) {
  made_concrete_ = true;
  std::vector<bool> is_concrete(run_.size());
  for (const ExprId leaf : leaves) is_concrete[exprs()[leaf].variable()] = true;
  const std::vector<ExprId> easier = with_values(
      conditions, [&](VarId unknown) { return is_concrete[unknown]; }, values);
  if (solve(easier, values) != Answer::Yes) return false;
  adopt(std::move(values), conditions);
  return true;
}

}  // namespace hypersafe::concolic
