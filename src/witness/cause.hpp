#pragma once

#include "base/budget.hpp"
#include "spec/read.hpp"
#include "witness/witness.hpp"

namespace hypersafe::witness {

/// Recomputes the assigned variables of a trace that has been changed. An old value that is still offered stays.
void recompute(Evaluator& evaluator, const Model& model, Trace& trace);

/// Where the traces of a witness, which are all of one model, were given or chose different values.
std::vector<Difference> differences_of(const Context& context, const Model& model, const Witness& witness);

/// Makes the traces agree wherever they can, one difference at a time, and keeps them a witness of the same length.
/// False if it stopped at its bound on work, with differences left untried.
bool align_traces(Context& context, const Problem& problem, Witness& witness, Stuttering stuttering,
                  const Budget& budget);

}  // namespace hypersafe::witness
