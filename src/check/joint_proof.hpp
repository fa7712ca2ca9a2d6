#pragma once

#include <set>

#include "check/families.hpp"
#include "check/session.hpp"
#include "gates/aig.hpp"

namespace hypersafe::check {

/// Proves as many members of a family as support each other by k-induction, and leaves the rechecked proofs in the
/// session. The `lemmas` have been proved in other ways. Throws Stopped.
void prove_together(Session& session, const Family& family, const std::set<const Problem*>& lemmas,
                    const Budget& budget);

/// A witness circuit for the composed circuit of a member, if such a proof without any lemmas covers it. Throws
/// Stopped.
std::optional<gates::Aig> joint_certificate(Session& session, const Family& family, const Problem& member);

}  // namespace hypersafe::check
