#pragma once

#include "engines/engine.hpp"

namespace hypersafe::engines {

/// Enumerates the outermost traces beside an automaton for the inner quantifiers.
const Engine& alternation_engine();

}  // namespace hypersafe::engines
