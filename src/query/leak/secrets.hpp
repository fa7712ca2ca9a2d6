#pragma once

#include "formats/read.hpp"
#include "formats/smv/syntax.hpp"
#include "query/leak/secret_constraints.hpp"

namespace hypersafe::query {

/// A reader must be given these names, so that it cuts each computed secret from its driver. Throws Error.
std::vector<SecretName> secret_names(const smv::SpecSyntax& spec);

/// Rewrites a model that was read with those names, so that its secrets are free. Returns whether the other `reading`
/// would give another model. Throws Error.
bool declare_secrets(Context& context, const smv::SpecSyntax& spec, Model& model, ConstraintReading reading);

}  // namespace hypersafe::query
