#pragma once

#include "hypersafe/formats/read.hpp"

namespace hypersafe {

Model read_smv(Context& context, const SourceFile& file, std::span<const SecretName> secrets);
/// AIGER 1.9, ASCII or binary.
Model read_aiger(Context& context, const SourceFile& file);
/// AutoHyper's explicit-state systems.
Model read_explicit_system(Context& context, const SourceFile& file);
/// AutoHyper's Boolean programs.
Model read_boolean_program(Context& context, const SourceFile& file);

}  // namespace hypersafe
