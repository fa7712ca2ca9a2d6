#pragma once

#include "engines/engine.hpp"

namespace hypersafe::engines {

/// The explicit engine for CTL and COMPUTE. It keeps the model's graph for the next property.
const Engine& branching_engine();

}  // namespace hypersafe::engines
