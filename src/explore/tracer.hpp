#pragma once

#include "explore/stepper.hpp"
#include "model/evaluator.hpp"

namespace hypersafe::explore {

/// Turns a path of packed states back into valuations of the whole model: it finds inputs for each step, and runs the
/// dropped variables alongside, on their first choices.
class Tracer {
 public:
  /// `label` is what the steps are told apart by.
  Tracer(Context& context, const Slice& slice, const Packing& label, bool stutter, const Budget& budget);

  Valuation start(const Word* state);
  /// Sets the inputs in `now`, and returns the valuation after the step.
  Valuation step(Valuation& now, const Word* target, std::span<const Word> label);

  /// An initial state that faults.
  Valuation faulty_start();
  /// As `step`, for a step that faults.
  Valuation faulty_step(Valuation& now);

  /// Whether the two are one state, on the stored variables or on all.
  bool same_state(const Valuation& a, const Valuation& b, bool stored_only) const;

 private:
  using Yield = Stepper::Worker::Yield;

  Valuation take_step(Valuation& now, Yield yield, const Word* target, std::span<const Word> label);
  void unpack(const Word* state, Valuation& valuation) const;

  const Slice& slice_;
  std::vector<VarId> stored_;
  std::vector<VarId> inputs_;
  Packing input_packing_;
  std::size_t label_words_;
  Stepper stepper_;
  Stepper::Worker worker_;
  Evaluator evaluator_;
};

}  // namespace hypersafe::explore
