#pragma once

#include "gates/aig.hpp"
#include "symbolic/composition.hpp"

namespace hypersafe::symbolic {

/// A part has the latches that its composition would have alone, from `first_latch` on.
using PartVisitor = std::function<void(const Composition& part, std::size_t first_latch)>;

/// The circuit that `compose` writes. It has a part for the formula and one for each kind of fault, and is bad where
/// any part is. Throws Error if the formula alternates.
gates::Aig composed_circuit(Exprs& exprs, const Problem& source, const PartVisitor& visit = {});

}  // namespace hypersafe::symbolic
