#pragma once

#include "gates/guesses.hpp"
#include "gates/simulation.hpp"
#include "gates/transition.hpp"

namespace hypersafe::gates {

/// Drops guesses until no step leaves the rest (Flanagan and Leino's Houdini, and van Eijk's classes of latches). What
/// is left is the largest such subset, unless the solver finds a guess too hard. Throws Stopped.
void keep_inductive(Guesses& guesses, const Transition& transition, Walk& walk, const Budget& budget);

/// False also if the solver finds that too hard. Throws Stopped.
bool excludes_bad_states(const Invariant& invariant, const Transition& transition, const Budget& budget);

}  // namespace hypersafe::gates
