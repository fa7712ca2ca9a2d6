#pragma once

#include "model/expr.hpp"

namespace hypersafe {

/// True only if `condition`, which must be free of faults, is false for all values of its variables.
/// It bisects the variables' intervals, then tries their values, and gives up after a bounded effort.
bool refute(Exprs& exprs, ExprId condition);

}  // namespace hypersafe
