#pragma once

#include "base/budget.hpp"
#include "spec/read.hpp"
#include "witness/witness.hpp"

namespace hypersafe::witness {

/// For a formula with one inner block: whether some choice of the inner traces answers the witness, which is then none.
/// It searches with the plain evaluator and a plain tableau. A witness with a prefix must leave no candidate by its
/// end.
bool inner_traces_answer(const Context& context, const Problem& problem, const Witness& witness, Stuttering stuttering,
                         const Budget& budget);

}  // namespace hypersafe::witness
