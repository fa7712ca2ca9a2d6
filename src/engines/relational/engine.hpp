#pragma once

#include "engines/common/gate_solver.hpp"

namespace hypersafe::engines {

/// Proves that copies of a model agree, from guesses about which of their registers do.
const Engine& relational_engine();

/// Its solver, which takes any model.
std::unique_ptr<GateSolver> relational_solver(Workspace& workspace);

}  // namespace hypersafe::engines
