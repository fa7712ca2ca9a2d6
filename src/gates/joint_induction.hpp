#pragma once

#include "base/budget.hpp"
#include "gates/aig.hpp"

namespace hypersafe::gates {

/// Finds the largest set of bad states that rule each other out by k-induction (Sheeran, Singh and Stalmarck), in the
/// manner of Houdini: none is met in the first `steps` positions, and none follows `steps` positions without any. Only
/// positions at which the circuit's constraint holds count. Gives their indices. The work is counted, and a question
/// that is too hard costs its candidate. Throws Stopped.
std::vector<std::size_t> exclude_together(const Aig& circuit, std::span<const Literal> bad, std::size_t steps,
                                          const Budget& budget);

/// For a circuit whose bad state is excluded by induction over `steps` positions: one with further latches, which
/// remember the positions before, and whose property is inductive in one step (Yu, Biere and Heljanko).
Aig with_history(const Aig& circuit, std::size_t steps);

/// Names the inputs and latches of `witness` by what they stand for in `circuit`, as a certificate does. False unless
/// it has them all under the same names, with the same steps, and is bad wherever `circuit` is. Throws Stopped.
bool map_onto(Aig& witness, const Aig& circuit, const Budget& budget);

}  // namespace hypersafe::gates
