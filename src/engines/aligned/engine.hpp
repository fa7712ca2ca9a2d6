#pragma once

#include "engines/engine.hpp"

namespace hypersafe::engines {

/// The explicit search for a formula with `at`: it cuts each model once, and hands the rest to the other explicit
/// engines.
const Engine& aligned_engine();

}  // namespace hypersafe::engines
