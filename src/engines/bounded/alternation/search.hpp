#pragma once

#include "engines/engine.hpp"

namespace hypersafe::engines {

/// Guesses outer lassos until the inner traces have no answer to one, and learns from each answer
/// (counterexample-guided synthesis). It gives Found or GaveUp.
Outcome guess_outer_traces(const Task& task, const Facts& facts, Workspace& workspace);

}  // namespace hypersafe::engines
