#include "query/leak/solutions.hpp"

#include <unordered_set>

#include "base/collections.hpp"
#include "model/refute.hpp"

namespace hypersafe::query {
namespace {

constexpr std::size_t kWorkPerCount = 200'000;
constexpr std::size_t kWorkOfAllCounts = 20'000'000;
constexpr std::uint64_t kMostTriedValues = 32;
constexpr Solutions kNotShown{false, false};

}  // namespace

std::optional<ExprId> other_side(Exprs& exprs, ExprId constraint, ExprId leaf) {
  const bool is_negated = exprs[constraint].op == Op::Not;
  const ExprId core = is_negated ? exprs[constraint].args[0] : constraint;
  if (core == leaf) return is_negated ? kFalse : kTrue;
  const Expr node = exprs[core];
  if (node.op != Op::Equal || (node.args[0] != leaf && node.args[1] != leaf)) return {};
  const ExprId other = node.args[node.args[0] == leaf ? 1 : 0];
  if (contains(exprs.leaves({&other, 1}), leaf)) return {};
  if (!is_negated) return other;
  return exprs[leaf].is_boolean() && exprs[other].is_boolean() ? std::optional(exprs.negate(other)) : std::nullopt;
}

Solutions SolutionCounter::count(ExprId constraint, ExprId leaf, const Domain& domain) {
  leaf_ = leaf;
  domain_ = &domain;
  all_work_ += std::exchange(work_, 0);
  return count_in_case(constraint, kTrue);
}

Solutions SolutionCounter::count_in_case(ExprId constraint, ExprId assumed) {
  for (const ExprId conjunct : exprs_.conjuncts(constraint)) {
    const std::optional<ExprId> value = other_side(exprs_, conjunct, leaf_);
    if (!value) continue;
    const ExprId fits = exprs_.both(domain_->covers(exprs_, *value, *value), with(constraint, leaf_, *value));
    return {true, excludes(assumed, exprs_.negate(fits))};
  }
  if (constraint == kFalse) return {true, false};
  if (work_ > kWorkPerCount || all_work_ > kWorkOfAllCounts) return kNotShown;
  const std::vector<ExprId> nodes = exprs_.below({&constraint, 1});
  work_ += nodes.size();
  const ExprId condition = condition_in(nodes);
  if (condition == kNoExpr) return try_each_value(constraint, assumed);
  Solutions all;
  for (const ExprId truth : {kTrue, kFalse}) {
    const ExprId in_case = truth == kTrue ? condition : exprs_.negate(condition);
    if (excludes(assumed, in_case)) continue;
    const Solutions own = count_in_case(with(constraint, condition, truth), exprs_.both(assumed, in_case));
    if (!own.at_most_one) return kNotShown;
    all.at_least_one &= own.at_least_one;
  }
  return all;
}

Solutions SolutionCounter::try_each_value(ExprId constraint, ExprId assumed) {
  if (domain_->last_code() >= kMostTriedValues) return kNotShown;
  ExprId has_solution = kFalse;
  for (std::uint64_t code = 0; code <= domain_->last_code(); ++code) {
    const ExprId is_solution = with(constraint, leaf_, exprs_.constant(domain_->value(code)));
    if (!excludes(assumed, exprs_.both(has_solution, is_solution))) return kNotShown;
    has_solution = exprs_.either(has_solution, is_solution);
  }
  return {true, excludes(assumed, exprs_.negate(has_solution))};
}

// The oldest condition goes first, since the later guards of a list often repeat it.
ExprId SolutionCounter::condition_in(std::span<const ExprId> nodes) const {
  std::unordered_set<ExprId> reads_leaf{leaf_};
  ExprId oldest = kNoExpr;
  for (const ExprId id : nodes) {
    const Expr node = exprs_[id];
    const std::span<const ExprId> operands = node.operands();
    if (std::none_of(operands.begin(), operands.end(), [&](ExprId operand) { return reads_leaf.contains(operand); }))
      continue;
    reads_leaf.insert(id);
    for (const ExprId operand : operands) {
      const Expr part = exprs_[operand];
      if (reads_leaf.contains(operand) || !part.is_boolean() || part.op == Op::Constant) continue;
      oldest = std::min(oldest, part.op == Op::Not ? part.args[0] : operand);
    }
  }
  return oldest;
}

ExprId SolutionCounter::with(ExprId constraint, ExprId part, ExprId value) {
  return exprs_.substitute({&constraint, 1}, [&](ExprId id) {
    ++work_;
    return id == part ? value : kNoExpr;
  })[0];
}

bool SolutionCounter::excludes(ExprId assumed, ExprId condition) {
  constexpr std::size_t kWorkPerRefutation = 500;
  if (condition == kFalse) return true;
  work_ += kWorkPerRefutation;
  return refute(exprs_, exprs_.both(assumed, condition));
}

}  // namespace hypersafe::query
