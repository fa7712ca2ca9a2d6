#pragma once

#include "check/query.hpp"

namespace hypersafe::check {

/// Looks for a prefix that completes a finite goal, as `find_prefix` does, but solves for the inputs and initial values
/// in place of listing them. It never shows that there is none: without a witness, the finding is cut.
///
/// `query.stats.depth` is the length up to which there is no witness, so a witness is a shortest one only if it is one
/// step longer. It looks for faults of the models itself, to the depth that it searches.
/// Throws ReachableFault, Stopped, and Error in a build without Z3.
Finding find_concolically(const Query& query, const spec::NormalForm& form, const spec::Goal& goal);

}  // namespace hypersafe::check
