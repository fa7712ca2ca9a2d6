#pragma once

#include "formats/read.hpp"

namespace hypersafe {

enum class Format { Smv, Aiger, Dot, ExplicitSystem, BooleanProgram };

/// By the first word, or for DOT also by the name. Throws Error for the format of another tool.
Format format_of(const SourceFile& file);

using Reader = Model (*)(Context&, const SourceFile&);
/// Null for SMV, whose reader also takes secrets and parameters. Each build defines this, with the readers that it has.
Reader reader_of(Format format);

Model read_smv(Context& context, const SourceFile& file, std::span<const SecretName> secrets,
               std::span<const std::string> parameters);
/// AIGER 1.9, ASCII or binary.
Model read_aiger(Context& context, const SourceFile& file);
/// AutoHyper's explicit-state systems.
Model read_explicit_system(Context& context, const SourceFile& file);
/// AutoHyper's Boolean programs.
Model read_boolean_program(Context& context, const SourceFile& file);

}  // namespace hypersafe
