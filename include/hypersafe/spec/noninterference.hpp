#pragma once

#include "hypersafe/formats/read.hpp"

// A leak question is a spec that starts with `secret` declarations. The model is read with the names of those secrets,
// then rewritten by `declare_secrets`, and only then is the spec read.
namespace hypersafe {

/// The secrets that a spec declares. Throws Error.
std::vector<SecretName> secrets_named_in(const SourceFile& spec);
/// Makes them free in `model`. The spec must live as long as the context. Throws Error.
void declare_secrets(Context& context, const SourceFile& spec, Model& model);

inline constexpr std::size_t kMostResetCycles = 400;

/// "Do these secrets influence these signals?"
struct LeakQuestion {
  /// Each is a list of names or slices, which may end in ` if CONDITION`.
  std::vector<std::string> secrets;
  std::vector<std::string> observed;
  std::vector<std::string> assumptions;
  /// An input that is active in the first steps, which are not observed. It may start with `!`.
  std::string reset;
  std::size_t reset_cycles = 1;
};

enum class LeakForm {
  /// Two runs that agree on all that is public agree on what is observed.
  Noninterference,
  /// The same, for runs that agree on the secrets too. If this fails, the model's own choices can be observed.
  Determinism,
  /// Whatever is observed under one secret can be observed under any other.
  Generalized,
};

/// The start of the spec that asks the question. Throws Error.
std::string secret_declarations(const LeakQuestion& question);
/// Whether anything in a model with declared secrets is left open that is neither public nor secret.
bool makes_choices(const Context& context, const Model& model);
/// The whole spec, for a model whose secrets are declared. Throws Error.
std::string leak_spec(Context& context, const Model& model, const LeakQuestion& question, LeakForm form);

}  // namespace hypersafe
