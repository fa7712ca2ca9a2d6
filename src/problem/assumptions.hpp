#pragma once

#include <map>

#include "problem/task.hpp"

namespace hypersafe {

/// A task whose circuits have lost their assumptions to the formula, where they can end with the prefix. Its witnesses
/// are those of the task that it comes from.
class AssumptionsInFormula {
 public:
  AssumptionsInFormula(Exprs& exprs, const Task& source);
  AssumptionsInFormula(const AssumptionsInFormula&) = delete;
  AssumptionsInFormula& operator=(const AssumptionsInFormula&) = delete;

  static bool applies_to(const Task& task);

  const Task& task() const { return task_; }
  /// `form` is of this task's body.
  spec::Goal goal(spec::NormalForm& form) const;

 private:
  std::map<const Model*, Model> unconstrained_;
  Problem problem_;
  Task task_;
  std::uint32_t assumed_ = 0;
};

}  // namespace hypersafe
