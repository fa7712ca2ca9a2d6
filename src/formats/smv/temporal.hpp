#pragma once

#include "formats/smv/lowering.hpp"

namespace hypersafe::smv {

/// Lowers an expression that may hold temporal operators. Boolean structure is kept down to the comparisons,
/// so that a counterexample can point at the part that fails.
Formula lower_formula(Lowering& lowering, NodeId root, const Scope& scope, bool is_ctl = false);

/// Adds nodes for "this is position 0, or one of the values differs from the position before".
std::uint32_t add_changed(Exprs& exprs, Formula& formula, std::span<const ExprId> values,
                          const std::vector<Mention>& mentions, const Span& span);

}  // namespace hypersafe::smv
