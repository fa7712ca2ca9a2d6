#pragma once

#include "base/budget.hpp"
#include "gates/aig.hpp"

namespace hypersafe::gates {

/// Two inputs that stand for one bit in two copies.
using TwinInputs = std::array<std::size_t, 2>;

/// Gives twins equal values, and then inputs the value 0, wherever the run still reaches a bad state and as far as that
/// is cheap. A random run or a solver's is full of noise, and nearly none of it matters. Throws Stopped.
void tidy(Run& run, const Aig& aig, std::span<const TwinInputs> twins, const Budget& budget);

}  // namespace hypersafe::gates
