#pragma once

#include "check/session.hpp"

namespace hypersafe::check {

/// Replaces a counterexample over copies of one model by one of the same length whose traces differ least, and says how
/// they differ. The effort is bounded by counts, not by time, so the result is the same on every run.
/// `stats` are those of the search that found it. Throws Stopped.
Cause reduce_to_cause(Session& session, const Task& search, const Stats& stats, Witness& witness);

}  // namespace hypersafe::check
