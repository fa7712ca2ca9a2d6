#pragma once

#include "base/budget.hpp"
#include "spec/read.hpp"
#include "witness/witness.hpp"

namespace hypersafe::witness {

/// For a counterexample in a design: some public registers that still show their power-up value after `reset_steps`,
/// and with another such value in which the blamed part of the formula would not fail. Throws Stopped.
std::vector<std::string> needed_power_up_values(const Context& context, const Problem& problem, const Witness& witness,
                                                const Blame& blame, std::size_t reset_steps, const Budget& budget);

}  // namespace hypersafe::witness
