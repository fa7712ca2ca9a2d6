#pragma once

#include <random>

#include "model/evaluator.hpp"

namespace hypersafe::symbolic {

/// Moves of a model that follow its assignments, by the plain evaluator, and may break its constraints. Half of the
/// runs start in any state, reachable or not, and half of the values lie at or next to a constant of the model, so
/// that rare conditions are met too. The same model gives the same moves.
class RandomRuns {
 public:
  /// The constants below `also` count as the model's.
  RandomRuns(const Context& context, const Model& model, std::span<const ExprId> also);

  /// As many as are worth their time for a model of this size.
  std::size_t affordable_steps() const { return affordable_steps_; }

  void advance();
  /// `now` follows the initial assignments.
  bool is_at_start() const { return is_at_start_; }
  const Valuation& now() const { return now_; }
  const Valuation& next() const { return next_; }

 private:
  Value any_value(const Domain& domain);
  Value any_value(Interval range);
  Valuation any_values();
  void follow(const Relation& relation, const Valuation& from, Valuation& chosen);

  const Model& model_;
  Evaluator evaluator_;
  std::mt19937_64 random_;
  std::vector<Value> constants_;
  std::size_t affordable_steps_ = 0;
  std::size_t steps_ = 0;
  bool is_at_start_ = false;
  Valuation now_;
  Valuation next_;
};

}  // namespace hypersafe::symbolic
