#pragma once

#include "check/session.hpp"

namespace hypersafe::check {

/// A witness circuit for the composed circuit. `proof` may be null. Throws Error or Stopped.
gates::Aig certificate_for(Session& session, const Problem& problem, const engines::Proof* proof);

}  // namespace hypersafe::check
