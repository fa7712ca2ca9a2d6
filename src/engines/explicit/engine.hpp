#pragma once

#include "engines/engine.hpp"

namespace hypersafe::engines {

/// Enumerates the states of the product, for formulas without alternation, and those of one model.
const Engine& explicit_engine();

}  // namespace hypersafe::engines
