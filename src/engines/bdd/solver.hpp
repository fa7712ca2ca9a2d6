#pragma once

#include "engines/common/reachability.hpp"

namespace hypersafe::engines {

/// Searches a composition breadth-first, and finds its loops by fixpoints. It needs a BddManager.
class BddSolver final : public ReachabilitySolver {
 public:
  explicit BddSolver(Workspace& workspace) : workspace_(workspace) {}

  bool is_complete() const override { return true; }
  Outcome solve(const Reachability& question) override;

 private:
  Workspace& workspace_;
};

}  // namespace hypersafe::engines
