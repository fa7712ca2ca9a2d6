#pragma once

#include "engines/engine.hpp"

namespace hypersafe::engines {

/// Proves by a game, and refutes by guesses. It gives up if neither works. It needs a BddManager.
Outcome settle_duel(const Task& task, const Facts& facts, Workspace& workspace);

}  // namespace hypersafe::engines
