#pragma once

#include "query/leak/leak_syntax.hpp"
#include "query/obligations.hpp"

namespace hypersafe::query {

/// Turns properties about secrets into obligations: the formula itself, its other readings, and its test of vacuity.
class LeakFormulator {
 public:
  /// Declares the spec's secrets in the model, which must outlive the obligations. Throws Error.
  LeakFormulator(Context& context, Model& model, const smv::SpecSyntax& spec);

  /// For a formula that the user has written. Throws Error.
  Formulation formulate(const smv::Tree& tree, const smv::PropertySyntax& property) const;
  /// For a leak question, whose formula depends on whether the model's own choices can be observed. Throws Error.
  Obligations obligations_of(LeakSyntax& question) const;

 private:
  /// A model with its secrets declared under one reading of its constraints.
  struct Variant {
    std::shared_ptr<const Model> model;
    Roles roles;
  };

  Context& context_;
  /// The first is the usual reading, and there is at most one more.
  std::vector<Variant> variants_;
};

}  // namespace hypersafe::query
