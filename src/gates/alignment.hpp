#pragma once

#include "gates/aig.hpp"
#include "hypersafe/base/budget.hpp"

namespace hypersafe::gates {

/// Gives pairs of inputs equal values wherever the run still reaches a bad state then, as far as that is cheap. The
/// copies in a random run differ in every way that they may, and nearly none of it matters. Throws Stopped.
void align_inputs(Run& run, const Aig& aig, std::span<const std::array<std::size_t, 2>> pairs, const Budget& budget);

}  // namespace hypersafe::gates
