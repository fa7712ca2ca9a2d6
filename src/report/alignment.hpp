#pragma once

#include "witness/witness.hpp"

namespace hypersafe::report {

/// One place on the common time line of runs that move at different speeds.
struct Moment {
  /// Of the formula, where all runs are read. In between there is none.
  std::optional<std::size_t> position;
  /// By trace, its own step. A run that waits for the others has none.
  std::vector<std::optional<std::size_t>> steps;
};

/// The moments of a witness's answer: before each position, the silent steps that lead to it. Without full runs, each
/// moment is a position.
std::vector<Moment> moments_of(const Witness& witness);

/// A trace's valuation at each moment, and one more. A run that waits shows its last step.
Trace values_at(std::span<const Moment> moments, const Witness& witness, std::size_t trace);

}  // namespace hypersafe::report
