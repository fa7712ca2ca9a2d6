#pragma once

#include "formats/smv/syntax.hpp"
#include "spec/read.hpp"

namespace hypersafe::spec {

/// Rewrites a formula under HyperQB's trajectories, whose body was read as if it had none, into one without. Where that
/// would not be exact, the property becomes one that is not checked, and says why.
void remove_trajectories(Exprs& exprs, std::span<const smv::TrajectorySyntax> trajectories, Problem& problem);

}  // namespace hypersafe::spec
