#pragma once

#include "model/evaluator.hpp"

namespace hypersafe {

/// The variables that start at any value and keep it.
std::vector<VarId> unknown_constants_of(const Exprs& exprs, const Model& model);

/// A model in which each unknown constant gets its value in the first step that depends on it. One state then stands
/// for all values of the constants that its run has not read. It reaches a target in as many steps as its source does.
class LateChoices {
 public:
  /// The source never faults. The target is a condition on a step.
  LateChoices(Exprs& exprs, const Model& source, ExprId target);

  const Model& model() const { return model_; }
  ExprId target() const { return target_; }
  /// Makes a run of `model()` one of the source.
  void lift(Trace& run) const;

 private:
  /// It has the source's variables, and then a flag for each constant that says whether it has been chosen.
  Model model_;
  ExprId target_;
  std::vector<VarId> constants_;
};

}  // namespace hypersafe
