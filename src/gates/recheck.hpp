#pragma once

#include <optional>

#include "base/budget.hpp"
#include "gates/invariant.hpp"

namespace hypersafe::gates {

/// Why the invariant is no proof for the circuit; nothing if it is one. Throws Stopped.
std::optional<std::string> flaw_of(const Invariant& invariant, const Aig& circuit, const Budget& budget);

}  // namespace hypersafe::gates
