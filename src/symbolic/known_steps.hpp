#pragma once

#include <map>

#include "model/evaluator.hpp"
#include "problem/slice.hpp"

// That a state has no step is a claim about all inputs and choices, which a circuit cannot make. It can say that none
// of some known steps works in the state. That holds of every dead end, and each state of which it holds wrongly gives
// one more known step.
namespace hypersafe::symbolic {

struct KnownStep {
  Valuation now;  ///< only its inputs matter
  Valuation next;
};

using KnownSteps = std::map<const Model*, std::vector<KnownStep>>;

/// A condition on a state of the model: the inputs and choices of none of the steps give it a step or a fault.
ExprId may_be_dead_end(Exprs& exprs, const TotalModel& total, std::span<const KnownStep> steps);

}  // namespace hypersafe::symbolic
