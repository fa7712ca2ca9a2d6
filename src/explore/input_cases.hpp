#pragma once

#include "explore/case_split.hpp"

namespace hypersafe::explore {

/// The leaves that have one value in all copies of any tuple that a search goes on from. Each list is sorted.
struct Agreed {
  /// The search reads these only to pair the steps that agree on them.
  std::vector<ExprId> inputs;
  std::vector<ExprId> state;
};

/// Splits a step into the cases that behave differently, as the rules of a guarded-command language would. Each case
/// fixes some inputs, and has only the logic that is left. An input that a case does not read gets one value, and of
/// cases that do the same, one stays.
///
/// Invariant: the agreed inputs that a state offers depend only on its agreed variables, so copies that agree on those
/// still have a joint step for each that they had.
CaseSplit split_inputs(Exprs& exprs, Clauses whole, const Packing& source, std::span<const Unknown> unknowns,
                       const Agreed& agreed);

}  // namespace hypersafe::explore
