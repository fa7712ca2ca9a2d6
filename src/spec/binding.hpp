#pragma once

#include "spec/trace_names.hpp"

// The two steps of `read_spec`, for a caller that must do more between them.
namespace hypersafe::spec {

/// Whether the spec starts with `secret` or `declassify`. Such a spec is in our own dialect, which is parsed without
/// the models.
bool declares_secrets(const SourceFile& file);

/// The file must live as long as the context. Throws Error.
smv::SpecSyntax parse_spec_with_secrets(Context& context, const SourceFile& file);

/// Gives the names in a property their meaning. `same` can also name the `groups`. Throws Error.
Problem bind(Context& context, const smv::Tree& tree, const smv::PropertySyntax& syntax,
             std::span<const Model* const> models, Groups groups = {});

}  // namespace hypersafe::spec
