#pragma once

#include "symbolic/model_builder.hpp"

namespace hypersafe::symbolic {

/// The part of a model that only watches for a loop. It guesses where the loop starts, saves the state there, and sees
/// the run come back (Biere, Artho and Schuppan's liveness to safety). An engine that finds loops by itself can do
/// without it.
struct LoopWatch {
  /// Its variables, from the first up to the end. All but `starts` have one value after any run of the others. The
  /// first is true after the first step of the loop.
  VarId first = 0;
  VarId end = 0;
  /// The input that is true at the loop's first position.
  VarId starts = 0;
  /// What a loop must meet. It may read next values.
  std::vector<Fairness> fairness;
  /// The step ends a fair loop.
  ExprId closes = kFalse;
  /// A step that meets this reaches the target without a loop.
  ExprId shortcut = kFalse;
};

/// A loop must bring back the values of `compared`.
LoopWatch add_loop_watch(ModelBuilder& whole, std::span<const VarId> compared, std::vector<Fairness> fairness);

}  // namespace hypersafe::symbolic
