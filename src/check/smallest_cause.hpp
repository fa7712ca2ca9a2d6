#pragma once

#include "check/query.hpp"

namespace hypersafe::check {

/// Replaces a counterexample over copies of one model by one of the same length whose traces differ least, and says how
/// they differ. The effort is bounded by counts, not by time, so the result is the same on every run.
Cause reduce_to_cause(const Query& query, Witness& witness);

}  // namespace hypersafe::check
