#pragma once

#include <random>

#include "witness/plain_steps.hpp"
#include "witness/saved.hpp"

namespace hypersafe::witness {

/// Steps through a whole model with the plain evaluator, under given values. A step that faults throws Error.
class Walker {
 public:
  struct Step {
    Valuation now;  ///< with the inputs of the step
    Valuation next;
  };

  Walker(const Context& context, const Model& model, const Budget& budget);

  const Model& model() const { return model_; }

  /// Up to `most` steps from `state` whose inputs agree with `now` and whose target agrees with `next`. Without a
  /// state, the targets are the initial states. With `random`, they start from a random one. An empty valuation fixes
  /// nothing.
  std::vector<Step> steps(const Valuation* state, const PartialValuation& now, const PartialValuation& next,
                          std::size_t most, std::mt19937_64* random = nullptr);

  /// The longest path that agrees with the positions. With `stutter`, it may stay where it has no such step.
  Trace follow(std::span<const PartialValuation> positions, bool stutter);
  /// Why `path`, which `follow` gave, does not reach the next position.
  std::string why_stuck(const Trace& path, std::span<const PartialValuation> positions);

 private:
  const Context& context_;
  const Model& model_;
  PlainSteps plain_;
};

}  // namespace hypersafe::witness
