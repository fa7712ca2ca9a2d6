#pragma once

#include "check/session.hpp"
#include "hypersafe/witness/saved.hpp"

// The judge of tasks that ask about all states of one model. Each of these throws ReachableFault.
namespace hypersafe::check {

Result decide_branching(Session& session, const Problem& problem);
/// Throws Stopped too.
Replayed replay_branching(Session& session, const Problem& problem, const SavedWitness& saved);
Census take_census(Session& session, const Model& model);

}  // namespace hypersafe::check
