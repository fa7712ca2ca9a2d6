#pragma once

#include "check/session.hpp"
#include "hypersafe/check/result.hpp"

namespace hypersafe::check {

/// As `decide`, but a leak question holds only if it is not vacuous, and holds whatever each `x` is in each run.
Result decide_leak(Session& session, const Problem& problem);

}  // namespace hypersafe::check
