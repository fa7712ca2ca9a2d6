#pragma once

#include "base/budget.hpp"
#include "model/abstract_relation.hpp"

namespace hypersafe {

/// What the variables of a model can be, found without listing its states.
struct InferredValues {
  /// Holds the value of each state variable in every reachable state, and of each input in every step.
  Box reachable;
  /// Also what is offered in steps that a constraint then refutes. With these domains the model means the same.
  Box needed;
  /// Holds the value of each state variable in every initial state.
  Box initial;
  /// False if there is surely no initial state; `reachable` is then empty.
  bool has_states = false;
};

/// Runs the model on sets of values to a fixed point. The effort is bounded by counting, not by the clock.
InferredValues infer_values(Exprs& exprs, const Model& model, const Budget& budget);

/// For a variable that `is_unbounded`.
std::string no_bound_message(const Variable& variable);

}  // namespace hypersafe
