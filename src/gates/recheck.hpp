#pragma once

#include <optional>

#include "base/budget.hpp"
#include "gates/invariant.hpp"

namespace hypersafe::gates {

/// Why the invariant is no proof for the circuit; nothing if it is one. Throws Stopped.
std::optional<std::string> flaw_of(const Invariant& invariant, const Aig& circuit, const Budget& budget);
/// The same for the claim that induction over `steps` positions excludes the bad state, where the constraint holds.
std::optional<std::string> flaw_of_induction(std::size_t steps, const Aig& circuit, const Budget& budget);

}  // namespace hypersafe::gates
