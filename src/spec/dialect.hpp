#pragma once

#include <functional>

#include "formats/smv/syntax.hpp"

namespace hypersafe::spec {

enum class Dialect { Native, AutoHyper, HyperQB };

/// The dialects group operators differently, so a file that mixes their marks is an Error, never a guess.
Dialect dialect_of(const SourceFile& file);

/// Whether some model declares a name.
using IsDeclared = std::function<bool(std::string_view)>;

smv::SpecSyntax parse_autohyper(const SourceFile& file);
smv::SpecSyntax parse_hyperqb(const SourceFile& file, const IsDeclared& is_declared);

}  // namespace hypersafe::spec
