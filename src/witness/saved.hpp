#pragma once

#include "witness/witness.hpp"

namespace hypersafe {

/// Values for some of a model's variables.
using PartialValuation = std::vector<std::optional<Value>>;

/// A witness that was found earlier, perhaps on another version of the models.
struct SavedWitness {
  /// Each has `length + 1` entries, as in a Witness.
  std::vector<std::vector<PartialValuation>> traces;
  std::size_t length = 0;
  std::optional<std::size_t> loop;
  std::optional<std::size_t> prefix;
  bool stutters = false;
  /// The verdict that it was saved with.
  bool verdict_holds = false;

  struct Run {
    std::vector<PartialValuation> steps;
    std::size_t loop = 0;
  };
  /// By trace, for those that are read at some steps only.
  std::vector<std::optional<Run>> runs;
};

}  // namespace hypersafe
