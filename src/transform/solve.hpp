#pragma once

#include "transform/rewritten.hpp"

namespace hypersafe::transform {

/// Applies the rewrites that the engine asks for, runs the engine, and lifts its evidence back to `task`. A spent
/// budget is one more way to give up. Throws Error.
Evidence solve(const engines::Engine& engine, const Task& task, const Facts& facts, Workspace workspace);

}  // namespace hypersafe::transform
