#pragma once

#include "gates/invariant.hpp"
#include "gates/transition.hpp"

namespace hypersafe::gates {

/// A model's circuit with one latch for each class of merged ones, and without what cannot influence a bad state. Its
/// first inputs are those of the original.
struct MergedCircuit {
  Aig aig;
  /// By its latches, those of the original.
  std::vector<std::size_t> origins;
};

/// The merges of `proven` hold in every reachable state. Those that `guessed` adds are only assumed: a step that breaks
/// one counts as bad too (Mony, Baumgartner, Paruthi and Kanzelman's speculative reduction). The registers
/// in `freed` become inputs, which adds runs that the original does not have.
MergedCircuit merge_latches(const Transition& transition, const Invariant& proven, const Invariant& guessed,
                            std::span<const Register> freed = {});

/// `proven`, and that the two copies of each of these registers are equal, as far as the `merged` circuit has them.
Invariant with_equal_copies(Invariant proven, const MergedCircuit& merged, std::span<const Register> registers);

}  // namespace hypersafe::gates
