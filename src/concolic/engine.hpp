#pragma once

#include <random>

#include "concolic/solver.hpp"

namespace hypersafe::concolic {

/// A concrete run and its symbolic shadow. The shadow is made of expressions over unknowns, one for each input and
/// choice of each step, and the run is a value for each unknown.
class Engine {
 public:
  /// It works on a copy of `exprs`, so that its terms go away with it; what is added to `exprs` later, it cannot see.
  /// Throws Error in a build without Z3.
  Engine(const Exprs& exprs, const Budget& budget);

  Exprs& exprs() { return scratch_.exprs; }
  const Budget& budget() const { return budget_; }

  /// The unknowns are numbered in the order of these calls.
  ExprId add_unknown(Interval range, Value in_run);
  const Valuation& run() const { return run_; }
  Value value(ExprId term) { return evaluator_(term).value; }
  bool holds(ExprId condition) { return value(condition) != 0; }

  /// Changes the run so that it meets the conditions. Where the solver gives up, hard terms take concrete values; that
  /// can give Yes, but No is always exact. Throws Stopped.
  Answer steer(std::span<const ExprId> conditions);

  bool made_concrete() const { return made_concrete_; }
  void be_more_patient() { effort_per_query_ *= 4; }

 private:
  /// Leaves the run alone and makes nothing concrete.
  Answer solve(std::span<const ExprId> conditions, Valuation& values);
  /// The terms with `values` in place of the chosen unknowns.
  std::vector<ExprId> with_values(std::span<const ExprId> terms, const std::function<bool(VarId)>& is_chosen,
                                  const Valuation& values);
  Answer steer_exactly(std::span<const ExprId> conditions);
  Answer steer_past_hard_terms(std::span<const ExprId> conditions);
  Answer steer_past(std::span<const ExprId> conditions, std::span<const ExprId> hard, std::span<const ExprId> fixed);
  bool steer_with(std::span<const ExprId> conditions, std::span<const ExprId> leaves, Valuation values);
  void adopt(Valuation values, std::span<const ExprId> conditions);

  const Budget& budget_;
  Context scratch_;
  Solver solver_;
  Evaluator evaluator_;
  Valuation run_;
  std::mt19937_64 random_;
  double effort_per_query_ = 1;
  bool made_concrete_ = false;
};

}  // namespace hypersafe::concolic
