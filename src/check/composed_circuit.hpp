#pragma once

#include "gates/aig.hpp"
#include "symbolic/composition.hpp"

namespace hypersafe::check {

/// A part has the latches that its composition would have alone, from `first_latch` on.
using PartVisitor = std::function<void(const symbolic::Composition& part, std::size_t first_latch)>;

/// The self-composition with its monitor, as `compose` writes it. Its one bad state is reachable exactly if a `forall`
/// formula is violated, an `exists` formula holds, or a fault is reachable. It has a part for the formula and one for
/// each kind of fault. Throws Error if the formula alternates.
gates::Aig composed_circuit(Context& context, const Problem& problem, const PartVisitor& visit = {});

}  // namespace hypersafe::check
