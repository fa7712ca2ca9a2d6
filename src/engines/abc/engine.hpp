#pragma once

#include "engines/engine.hpp"

namespace hypersafe::engines {

/// Hands the composition to ABC as a circuit.
const Engine& abc_engine();

}  // namespace hypersafe::engines
