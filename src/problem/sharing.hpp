#pragma once

#include <map>

#include "model/expr.hpp"

namespace hypersafe {

/// What a task's premises make equal in copies of one model. A later copy can take these values from an earlier one, so
/// that their logic exists once.
struct Sharing {
  /// Maps a variable to the earlier trace whose value it has.
  using Sources = std::map<VarId, std::size_t>;

  /// Nothing is shared at first.
  explicit Sharing(std::size_t traces) : variables(traces), starts(traces) {}

  /// For each trace, the variables that are shared at every position.
  std::vector<Sources> variables;
  /// For each trace, the other variables that are shared at position 0. Nothing assigns their start.
  std::vector<Sources> starts;
};

}  // namespace hypersafe
