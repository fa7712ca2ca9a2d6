#pragma once

#include "engines/explicit/search.hpp"

// Searches of one model alone.
namespace hypersafe::engines {

Evidence find_model_fault(const ExplicitSearch& search);
Evidence find_dead_end(const ExplicitSearch& search);
Evidence count_states(const ExplicitSearch& search);

}  // namespace hypersafe::engines
