#pragma once

#include "model/evaluator.hpp"

namespace hypersafe {

/// A model that allows refusals has this name for "the action of this step is not possible".
inline constexpr const char* kRefused = "_refused_";

/// Adds the constraints that make each step take exactly one action, whose guard holds. The arguments of the other
/// actions have their plainest values, so that two steps which do the same have the same inputs.
void add_action_rules(Exprs& exprs, Model& model);
void remove_action_rules(Exprs& exprs, Model& model);

/// Gives the condition that `guard` holds for some values of these arguments. Throws Error if they are too many.
ExprId for_some_values(Exprs& exprs, const Model& model, ExprId guard, std::span<const VarId> arguments);

/// Adds the rules to a model that lacks them, but lets a step ask for what is not possible. Such a step is refused,
/// and changes nothing. A step asks for an action and its arguments, as far as they are not hidden. If it takes a
/// hidden action, it asks for any of those.
void add_action_rules_with_refusals(Exprs& exprs, Model& model, const std::vector<bool>& is_hidden);

/// The action that a step takes, as in `deliver(from = 0, to = 2)`. The evaluator is left looking at that step.
std::string action_text(Evaluator& evaluator, const Model& model, const Valuation& step);

/// Marks the inputs that belong to actions.
std::vector<bool> action_inputs(const Model& model);

}  // namespace hypersafe
