#pragma once

#include "model/model.hpp"

namespace hypersafe::query {

/// How many values of one variable meet a constraint, whatever the other variables are. A fact that could not be shown
/// is false here.
struct Solutions {
  bool at_most_one = true;
  bool at_least_one = true;

  bool exactly_one() const { return at_most_one && at_least_one; }
};

/// If `constraint` is an equation with `leaf` alone on one side, the other side.
std::optional<ExprId> other_side(Exprs& exprs, ExprId constraint, ExprId leaf);

/// Counts solutions by splitting cases. Its effort is bounded by counted work, so its answers never depend on timing.
class SolutionCounter {
 public:
  explicit SolutionCounter(Exprs& exprs) : exprs_(exprs) {}

  /// `constraint` must be free of faults, and `domain` is that of the variable `leaf`. Once `at_most_one` is false, the
  /// other fact is not looked into, and is false too.
  Solutions count(ExprId constraint, ExprId leaf, const Domain& domain);

 private:
  /// `assumed` says what holds of the other variables in this case.
  Solutions count_in_case(ExprId constraint, ExprId assumed);
  Solutions try_each_value(ExprId constraint, ExprId assumed);
  /// Gives a Boolean part of the constraint that does not read the leaf, or kNoExpr.
  ExprId condition_in(std::span<const ExprId> nodes) const;
  ExprId with(ExprId constraint, ExprId part, ExprId value);
  bool excludes(ExprId assumed, ExprId condition);

  Exprs& exprs_;
  ExprId leaf_ = kNoExpr;
  const Domain* domain_ = nullptr;
  /// In visits of a node: the work of the present count, and of all together.
  std::size_t work_ = 0;
  std::size_t all_work_ = 0;
};

}  // namespace hypersafe::query
