#pragma once

#include "check/session.hpp"

namespace hypersafe::check {

/// Sorts the registers of a leak question on two traces that holds. `proof` may be null. Throws Stopped.
LeakProof explain_proof(Session& session, const Problem& problem, const engines::Proof* proof);

}  // namespace hypersafe::check
