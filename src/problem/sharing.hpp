#pragma once

#include <map>

#include "problem/facts.hpp"
#include "problem/task.hpp"

namespace hypersafe {

/// What a task's premises make equal in copies of one model: the inputs and initial values that they equate, and all
/// that is computed from those alone. A later copy can take these from an earlier one, so that the logic exists once.
class Sharing {
 public:
  /// By variable, the earlier trace whose value it has.
  using Sources = std::map<VarId, std::size_t>;

  /// Nothing is shared.
  explicit Sharing(std::size_t traces) : variables(traces), starts(traces) {}
  Sharing(Exprs& exprs, const Task& task, const Facts& facts);

  /// By trace, those that are equal at every position.
  std::vector<Sources> variables;
  /// By trace, the others that are equal at position 0. Nothing assigns their start.
  std::vector<Sources> starts;

 private:
  void share_what_follows(const Exprs& exprs, const TotalModel& total, std::size_t earlier, std::size_t later);
};

}  // namespace hypersafe
