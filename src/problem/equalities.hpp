#pragma once

#include "model/expr.hpp"

namespace hypersafe {

/// Two traces agree on one variable.
struct Equality {
  VarId variable = 0;
  unsigned earlier = 0;
  unsigned later = 0;
};

/// If a conjunct says no more than that traces agree on some variables, now, those; and else none. It may compare two
/// variables, by `=` or by `<->`, or two vectors of bits.
std::vector<Equality> equalities_in(Exprs& exprs, ExprId conjunct);

}  // namespace hypersafe
