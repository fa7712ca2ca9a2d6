#pragma once

#include "formats/smv/syntax.hpp"

namespace hypersafe::spec {

/// In HyperQB's dialect `=` binds loosest, and in ours tightest. Throws Error where that makes a difference.
void refuse_ambiguous_equalities(const smv::Tree& tree);

}  // namespace hypersafe::spec
