#pragma once

#include "formats/read.hpp"
#include "formats/smv/syntax.hpp"

namespace hypersafe::query {

/// Throws Error unless the node is a name, with constant indices and perhaps a slice.
SecretName secret_name_at(const smv::Tree& tree, smv::NodeId target);

/// The name with its slice.
std::string text_of(const SecretName& secret);

/// The signals and instances that fit a pattern, with the elements of an array in their order.
std::vector<std::string> names_matching(const Exprs& exprs, const Model& model, const std::string& pattern);

/// A variable of a secret.
struct SecretPart {
  VarId variable = 0;
  /// Its secret bits, for a slice of a word.
  Value mask = -1;
};

/// All variables that the secret consists of, or that stand in for it. Throws Error if there is none, or if any part is
/// computed.
std::vector<SecretPart> parts_of(const Exprs& exprs, const Model& model, const SecretName& secret, const Span& span);

}  // namespace hypersafe::query
