#pragma once

#include "engines/engine.hpp"

namespace hypersafe::engines {

/// Runs the composition with a symbolic shadow, and has Z3 solve for its inputs. It proves nothing.
const Engine& concolic_engine();

}  // namespace hypersafe::engines
