#pragma once

#include "model/faults.hpp"
#include "witness/faults.hpp"
#include "witness/witness.hpp"

namespace hypersafe::analysis {

/// The question whether a model ever meets a condition.
struct Probe {
  enum class When {
    Initial,  ///< in an initial state
    State,    ///< in a reachable state, even a dead end
    Step,
  };

  When when = When::Step;
  ExprId condition = kFalse;  ///< free of faults

  /// Whether `condition`, written in this place, is ever true.
  static Probe in(CaseArm::Place place, ExprId condition, const Exprs& exprs, FaultAnalysis& faults);
};

/// Marks the probes that a path meets, by the plain evaluator. No step leaves its last position.
std::vector<bool> probes_met(const Context& context, std::span<const Probe> probes, const Trace& path);

}  // namespace hypersafe::analysis
