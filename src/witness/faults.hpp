#pragma once

#include "spec/read.hpp"
#include "witness/witness.hpp"

namespace hypersafe::witness {

/// Throws std::logic_error unless the plain evaluator allows the start of the path and each of its steps.
void replay_path(const Context& context, const Model& model, std::span<const Valuation> path);

/// The fault at the end of a path, which is replayed: in its last step, or in its only state.
ReachableFault fault_at_end(const Context& context, const Model& model, Trace path);

/// The error for traces on whose last position an atom faults. Throws std::logic_error if none does. Where inner traces
/// cause the fault, it names the first one that the formula holds.
ReachableFault spec_fault(const Context& context, const Problem& problem, Witness witness);

}  // namespace hypersafe::witness
