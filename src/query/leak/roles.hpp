#pragma once

#include "model/model.hpp"

namespace hypersafe::query {

/// Who picks a value of a variable, in a model whose secrets are declared.
enum class Role {
  Computed,
  Public,
  Secret,
  Undefined,  ///< the variable is an `x`
  BlackBox,
  Guess,   ///< the monitor of an assumption picks it, in each run for itself
  Choice,  ///< the model itself picks the value
};

/// The role of one value, and whether the model could as fairly be read to give it another.
struct Casting {
  Role role = Role::Computed;
  bool is_in_doubt = false;
};

/// The roles of all variables, by what the model means and not by how it is spelt. A premise may equate only what is
/// Public or Undefined.
struct Roles {
  Roles(Exprs& exprs, const Model& model);

  /// The role of an input at the start is Computed, since its role at the steps covers step 0 too.
  std::vector<Casting> at_start;
  std::vector<Casting> at_steps;
  /// Whether a secret can influence the variable.
  std::vector<bool> is_tainted;
  /// A secret restricts the values of these inputs. One that is observed is then an output of the model.
  std::vector<VarId> inputs_limited_by_secrets;
};

/// Marks all variables that the model's secrets consist of.
std::vector<bool> secret_variables(const Model& model);

}  // namespace hypersafe::query
