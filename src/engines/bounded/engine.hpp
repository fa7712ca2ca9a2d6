#pragma once

#include "engines/engine.hpp"

namespace hypersafe::engines {

/// Bounded model checking on CaDiCaL. It finds shortest runs, and proves nothing.
const Engine& bounded_engine();

}  // namespace hypersafe::engines
