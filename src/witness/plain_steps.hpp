#pragma once

#include <functional>

#include "base/budget.hpp"
#include "model/evaluator.hpp"

namespace hypersafe::witness {

/// Lists initial states and steps by trying values with the plain evaluator, so that a claim about all of them can be
/// checked without the engine.
class PlainSteps {
 public:
  enum class Role : std::uint8_t { Ignored, State, Input };
  /// Returns whether to go on.
  using Visit = std::function<bool(const Valuation& now, const Valuation& next)>;

  /// The variables that are not ignored must hold their own cone of influence.
  PlainSteps(const Context& context, const Model& model, const std::vector<Role>& roles, const Budget& budget);

  /// Without this, a candidate that faults is left out.
  bool throws_faults = false;
  /// If set, it may drop or reorder the values that are about to be tried for a variable.
  std::function<void(VarId, std::vector<Interval>&)> narrow;

  /// `now` and `next` are the same.
  void for_each_initial(const Visit& visit);
  /// In `next`, all but the state is at its plainest value.
  void for_each_step(const Valuation& state, const Visit& visit);

 private:
  struct Unknown {
    VarId variable;
    bool is_now;
    const Assignment* assignment;
    ExprId equal_to = kNoExpr;  ///< by a constraint
  };
  struct Order {
    std::vector<Unknown> unknowns;
    /// Entry i can be evaluated once i unknowns have values.
    std::vector<std::vector<ExprId>> constraints;
  };

  Order order_of(const Relation& relation, const std::vector<Role>& roles, bool is_initial) const;
  std::vector<Interval> values_of(const Unknown& unknown);
  bool meets(ExprId constraint);
  void solve(const Order& order, Valuation& now, Valuation& next, const Visit& visit);

  const Model& model_;
  const Budget& budget_;
  Evaluator evaluator_;
  Order initial_;
  Order step_;
  bool met_fault_ = false;
};

}  // namespace hypersafe::witness
