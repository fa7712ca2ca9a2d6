#pragma once

#include "model/model.hpp"

namespace hypersafe::query {

/// A constraint such as `INVAR mask < key` may be what *sets* the secret, which is then freed from it as from an
/// assignment. Or it may only *read* the secret, and then stays in force. Each such constraint has a usual reading.
enum class ConstraintReading { Usual, Other };

/// A circuit's assumptions limit its inputs, but compute and set nothing.
inline bool has_constraints_that_compute(const Model& model) {
  return !model.initial.constraints.empty() || (!model.next.constraints.empty() && !model.has_assumptions);
}

/// Frees the marked secrets from the constraints that set them. Returns whether any constraint has two readings.
bool release_from_constraints(Exprs& exprs, Model& model, const std::vector<bool>& is_freed, ConstraintReading reading);

}  // namespace hypersafe::query
