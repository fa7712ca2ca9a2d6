#pragma once

#include "formats/smv/syntax.hpp"
#include "spec/read.hpp"

namespace hypersafe::spec {

/// Adds a quantifier for each of HyperQB's trajectories and each trace. The atoms of the tree that it gives name those,
/// until the problem changes again. It gives nothing if there is no trajectory.
std::optional<smv::Tree> add_paced_traces(const smv::Tree& tree, std::span<const smv::TrajectorySyntax> trajectories,
                                          Problem& problem);

/// Completes a problem whose body was read from that tree. Where a formula without trajectories means exactly the same,
/// the problem gets that formula, since all engines take it.
void settle_trajectories(Exprs& exprs, std::span<const smv::TrajectorySyntax> trajectories, Problem& problem);

}  // namespace hypersafe::spec
