#pragma once

#include <memory>

#include "base/budget.hpp"
#include "model/evaluator.hpp"

namespace hypersafe::concolic {

enum class Answer { Yes, No, GaveUp };

/// False in a build without Z3.
bool has_solver();

inline void require_solver() {
  if (!has_solver())
    throw Error("this needs Z3, and hypersafe was built without it; install libz3-dev and build again");
}

/// Solves conditions that are free of faults. A variable ranges over the interval of its leaf.
class Solver {
 public:
  /// Throws Error in a build without Z3.
  Solver(const Exprs& exprs, const Budget& budget);
  ~Solver();

  /// It gives up after so much counted `effort`, as `Budget::spend` has it. On Yes, it sets the `values` of the
  /// variables that the conditions read. Throws Stopped.
  Answer solve(std::span<const ExprId> conditions, double effort, Valuation& values);

 private:
  class Backend;
  std::unique_ptr<Backend> backend_;
};

}  // namespace hypersafe::concolic
