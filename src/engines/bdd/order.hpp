#pragma once

#include "model/model.hpp"

namespace hypersafe::engines {

/// The variables of a model, from the top of a diagram down. The bits of those in one group are interleaved.
using VariableOrder = std::vector<std::vector<VarId>>;

/// It keeps the order of the declarations, in which a module's variables stand together. An input comes just before the
/// first variable that is read with it, and wide variables that are compared or copied form a group. `steps` are the
/// parts of the step relation. Variables with the same number in `twins` form a group too; it may be empty.
VariableOrder order_variables(const Exprs& exprs, const Model& model, std::span<const VarId> variables,
                              std::span<const ExprId> steps, std::span<const VarId> twins);

/// Reorders the narrow groups. Inputs and the bits of monitors steer, and come first. The others gather with those that
/// the smallest parts of the steps read beside them.
VariableOrder gather_by_use(const Exprs& exprs, const Model& model, const VariableOrder& order,
                            std::span<const ExprId> steps);

}  // namespace hypersafe::engines
