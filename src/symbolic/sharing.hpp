#pragma once

#include <map>

#include "problem/task.hpp"

namespace hypersafe::symbolic {

/// What a task's premises equate between copies of one model. A copy can take those values from the earlier copy, which
/// spares a solver from finding out that they are equal.
class Sharing {
 public:
  /// By variable, the earlier trace whose value it has.
  using Sources = std::map<VarId, std::size_t>;

  /// Nothing is shared.
  explicit Sharing(std::size_t traces) : inputs(traces), starts(traces) {}
  Sharing(Exprs& exprs, const Task& task);

  /// By trace.
  std::vector<Sources> inputs;
  /// By trace. Only variables whose start nothing assigns.
  std::vector<Sources> starts;
};

}  // namespace hypersafe::symbolic
