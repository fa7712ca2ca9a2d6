#pragma once

#include "base/budget.hpp"
#include "spec/read.hpp"
#include "witness/witness.hpp"

namespace hypersafe::witness {

/// Why the traces of a witness are not paths of their models, or no fair loops; nothing if they are.
/// A circuit's assumptions need to hold only during a prefix, unless it stutters.
std::optional<std::string> replay_traces(const Context& context, const Problem& problem, const Witness& witness,
                                         Stuttering stuttering, const Budget& budget);

/// Whether the body is false on the witness for an outermost `forall`, or true for `exists`. Without alternation only.
bool settles_formula(const Context& context, const Problem& problem, const Witness& witness);

/// The state variables that a loop does not bring back to their values.
std::vector<VarId> drifting_variables(const Model& model, const Trace& trace, std::size_t loop);

}  // namespace hypersafe::witness
