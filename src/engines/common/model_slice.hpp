#pragma once

#include "engines/engine.hpp"

namespace hypersafe::engines {

/// The part of its one model that a task needs, with every free variable in the state. Unless `kept` covers that part,
/// the slice also has what the model's other specs need, where that is little more or where a smaller slice was tried.
Slice slice_for_branching(const Task& task, const Facts& facts, const Workspace& workspace, const Slice* kept);

}  // namespace hypersafe::engines
