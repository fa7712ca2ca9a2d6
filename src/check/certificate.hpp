#pragma once

#include "check/session.hpp"

namespace hypersafe::check {

/// The composed circuit, with one change: it is also bad outside an inductive invariant. That is a witness circuit as
/// Yu, Biere and Heljanko define it. `proof` may be null. Throws Error or Stopped.
gates::Aig certificate_for(Session& session, const Problem& problem, const engines::Proof* proof);

}  // namespace hypersafe::check
