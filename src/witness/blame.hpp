#pragma once

#include "witness/truth.hpp"

namespace hypersafe::witness {

/// Follows the reason for the formula's value down to the subformula and the position that settle it.
Blame find_blame(const Context& context, const Problem& problem, const Witness& witness);

std::vector<Mention> mentions_below(const Formula& formula, std::uint32_t root);

}  // namespace hypersafe::witness
