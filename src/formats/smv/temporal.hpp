#pragma once

#include "formats/smv/lowering.hpp"

namespace hypersafe::smv {

/// Lowers an expression that may hold temporal operators. Boolean structure is kept down to the comparisons,
/// so that a counterexample can point at the part that fails.
Formula lower_formula(Lowering& lowering, NodeId root, const Scope& scope);

}  // namespace hypersafe::smv
