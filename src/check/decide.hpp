#pragma once

#include "check/session.hpp"

namespace hypersafe::check {

/// The judge's ruling, with the remarks that explain it. Throws ReachableFault, Error or Stopped.
Result decide(Session& session, const Problem& problem);

}  // namespace hypersafe::check
