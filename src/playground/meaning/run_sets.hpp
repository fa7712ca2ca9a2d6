#pragma once

#include <random>

#include "spec/read.hpp"
#include "witness/witness.hpp"

namespace hypersafe::playground {

/// An endless run: after its last step comes the step `loop` again.
struct Lasso {
  Trace steps;
  std::size_t loop = 0;

  const Valuation& at(std::size_t step) const {
    return steps[step < loop ? step : loop + (step - loop) % (steps.size() - loop)];
  }
};

/// All runs of a small system. There is at least one.
using RunSet = std::vector<Lasso>;

/// Evaluates a formula straight from the definitions, with any quantifiers. It gives nothing if the formula faults.
std::optional<bool> holds_on(const Context& context, const Problem& problem, const RunSet& runs);

/// The runs with one common loop.
Witness side_by_side(std::span<const Lasso* const> runs);
/// The runs of a witness on a model without any constraint, each with a loop.
RunSet runs_of(const Witness& witness);

/// A few short runs. Most are slight mutants of each other, since that is where formulas about several runs differ.
RunSet random_runs(const Model& model, std::mt19937& random);
/// Drops runs and steps, and makes values plain, for as long as the set stays `is_wanted`.
RunSet simplified(RunSet runs, const Model& model, const std::function<bool(const RunSet&)>& is_wanted);

}  // namespace hypersafe::playground
