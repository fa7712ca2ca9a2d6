#pragma once

#include "hypersafe/spec/read.hpp"

namespace hypersafe {

/// The self-composition with its monitor, in AIGER 1.9. Its one bad state is reachable exactly if a `forall`
/// formula is violated, an `exists` formula holds, or a fault is reachable. In a leak question, each `x` is free in
/// each run. Throws Error if the formula alternates.
std::string compose_aiger(Context& context, const Problem& problem, bool is_ascii);

}  // namespace hypersafe
