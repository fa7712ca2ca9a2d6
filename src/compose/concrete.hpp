#pragma once

#include "compose/monitor_stepper.hpp"
#include "witness/witness.hpp"

namespace hypersafe::compose {

/// Runs the whole models along a path of their graphs. A loop is unrolled until the concrete states repeat.
///
/// Variables outside the cone of influence may take too long to repeat; the loop then closes on the others alone.
/// Nothing is returned if that takes too long as well, which only a loop through a quotient can cause.
std::optional<Witness> concretize(const Copies& copies, const Path& path, std::optional<std::size_t> prefix);

}  // namespace hypersafe::compose
