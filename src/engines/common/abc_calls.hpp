#pragma once

#include "engines/common/gate_solver.hpp"
#include "gates/merging.hpp"

namespace hypersafe::engines {

inline constexpr const char* kAbcIsMissing = "ABC could decide this; install the package berkeley-abc.";

bool has_abc();

/// ABC's `pdr` on a circuit that was merged by the proof's invariant. It adds what that lacks, or gives a run of the
/// merged circuit. Throws Stopped.
GateAnswer complete_with_abc(Proof proof, const gates::MergedCircuit& merged, const Budget& budget);

/// ABC's `bmc3`: a shortest run of up to `depth` positions or, without one, of a few while that is easy. Throws
/// Stopped.
GateAnswer search_with_abc(Depth depth, const GateQuestion& question, const Budget& budget);

/// ABC's `pdr`, after the latches that induction shows to be equal are merged. Throws Stopped.
GateAnswer prove_with_abc(const gates::Aig& aig, const Budget& budget);

class AbcSolver final : public GateSolver {
 public:
  using GateSolver::GateSolver;

  bool is_complete() const override { return true; }

 private:
  GateAnswer decide(const GateQuestion& question) override;
};

}  // namespace hypersafe::engines
