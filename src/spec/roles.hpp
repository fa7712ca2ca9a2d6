#pragma once

#include "hypersafe/model/model.hpp"

namespace hypersafe::spec {

/// Who picks a value of a variable, in a model whose secrets are declared.
enum class Role {
  Computed,
  Public,
  Secret,
  Undefined,  ///< it is an `x`
  BlackBox,
  Choice,  ///< the model itself
};

/// By variable. Only what is Public or Undefined may be equated in a premise.
struct Roles {
  /// `observed` has expressions that an attacker sees.
  Roles(const Exprs& exprs, const Model& model, std::span<const ExprId> observed = {});

  std::vector<Role> at_start;  ///< Computed for an input
  std::vector<Role> at_steps;
};

}  // namespace hypersafe::spec
