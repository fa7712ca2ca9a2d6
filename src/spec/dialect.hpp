#pragma once

#include <span>

#include "formats/smv/syntax.hpp"
#include "model/model.hpp"

namespace hypersafe::spec {

enum class Dialect { Native, AutoHyper, HyperQB };

/// The dialects group operators differently, so a file that mixes their marks is an Error, never a guess.
Dialect dialect_of(const SourceFile& file);

// The models are one for all traces or one for each. Their names and types tell how the text can be meant.
smv::SpecSyntax parse_autohyper(const SourceFile& file, std::span<const Model* const> models,
                                std::vector<Remark>& warnings);
smv::SpecSyntax parse_hyperqb(const SourceFile& file, std::span<const Model* const> models,
                              std::vector<Remark>& warnings);

}  // namespace hypersafe::spec
