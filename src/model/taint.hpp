#pragma once

#include "model/model.hpp"

namespace hypersafe {

/// Says that the value of an expression can influence a variable.
struct Flow {
  ExprId from;
  VarId to;
};

std::vector<Flow> flows_of_assignments(const Relation& relation);
std::vector<Flow> flows_of_assignments(const Model& model);

/// Taint analysis: marks the `sources`, and every variable that they can influence along the flows.
std::vector<bool> tainted_by(const Exprs& exprs, std::vector<bool> sources, std::span<const Flow> flows);

}  // namespace hypersafe
