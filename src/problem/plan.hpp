#pragma once

#include "problem/slice.hpp"

namespace hypersafe {

/// A variable leaf whose values are sought.
struct Unknown {
  ExprId leaf;
  const Domain* domain;
  bool is_input;
  const TotalAssignment* assignment;  ///< or null
  /// If it is an input of an action, this is the leaf that says whether that action is taken.
  ExprId action = kNoExpr;
};

/// An order in which to solve a relation. Most unknowns are computed from earlier ones; the rest branch, over as few
/// values as the constraints allow. Every constraint is tested as soon as it can fail.
struct Plan {
  struct Branch {
    ExprId viable;  ///< tested before branching
    ExprId leaf;
    const Domain* domain;
    std::vector<Choice> choices;  ///< the leaf takes each member of its domain that is offered
  };

  std::vector<Branch> branches;
  std::unordered_map<ExprId, ExprId> computed;  ///< leaf to value
  ExprId viable = kTrue;                        ///< tested last
  ExprId faults = kFalse;                       ///< the solution is a fault of the model, not a step
  /// Proved to have a solution for all known values and all inputs.
  bool is_total = true;
  /// The bits of all branches over fixed ranges, and of those among them whose values are all certain to be tried.
  double open_bits = 0;
  double unpruned_bits = 0;
};

Plan make_plan(Exprs& exprs, std::span<const Unknown> unknowns, std::span<const Total> constraints);

std::vector<Unknown> input_unknowns(const Slice& slice);
std::vector<Unknown> initial_unknowns(const Slice& slice);
/// The inputs and the next state.
std::vector<Unknown> step_unknowns(const Slice& slice);
/// For the initial states, and for a step.
std::pair<Plan, Plan> plans_of(Exprs& exprs, const Slice& slice);

}  // namespace hypersafe
