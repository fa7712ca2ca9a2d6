#pragma once

#include "engines/common/reachability.hpp"
#include "gates/memory_log.hpp"

namespace hypersafe::engines {

/// A question as a circuit.
struct GateQuestion {
  const Reachability& source;
  gates::Aig aig;
  std::vector<gates::Register> registers;

  /// Those of the model.
  std::span<const gates::Literal> probes() const { return std::span(aig.probes).last(source.model.probes.size()); }
  void note_checked(Depth depth) const {
    if (source.on_checked) source.on_checked(std::min(depth, source.depth));
  }
};

using GateAnswer = std::variant<gates::Run, Proof, CheckedUpTo, GaveUp>;

/// A solver that works on gates. Whatever it does to them, its proof counts only once other code has rechecked it on
/// the circuit as it was given.
class GateSolver : public ReachabilitySolver {
 public:
  explicit GateSolver(Workspace& own_workspace) : workspace(own_workspace) {}

  /// Throws std::logic_error if a proof fails its recheck.
  Outcome solve(const Reachability& question) final;

 protected:
  virtual GateAnswer decide(const GateQuestion& question) = 0;

  Workspace& workspace;

 private:
  void shorten(const GateQuestion& question, gates::Run& run) const;
};

/// Throws std::logic_error if the proof is none for the circuit, or Stopped.
void recheck(const Proof& proof, const gates::Aig& circuit, const Budget& budget);

inline constexpr std::size_t kMostUnrolledSignals = 20'000'000;

/// Looks at runs of up to `depth` positions, as far as a graph of a reasonable size holds them. Throws Stopped.
GateAnswer search_up_to(Depth depth, const GateQuestion& question, const Budget& budget,
                        std::span<const gates::Memory> memories = {});

}  // namespace hypersafe::engines
