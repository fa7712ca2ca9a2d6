#pragma once

#include "engines/engine.hpp"

namespace hypersafe::engines {

/// Fixpoints on binary decision diagrams, for every task without alternation.
const Engine& bdd_engine();

}  // namespace hypersafe::engines
