#pragma once

#include <functional>
#include <optional>

#include "source/error.hpp"

namespace hypersafe::smv {

/// Parses a file, and throws Error if it cannot.
using Parser = std::function<void(const SourceFile&)>;

/// A misspelt keyword reads as a name, so the parser fails only at a later token. The same goes for a missing `esac`.
/// This tries such repairs just before `offset`, where the parser has failed with `error`. It describes the repair with
/// which the parser gets furthest, if one gets it past the error's line.
std::optional<Error> error_behind(const Error& error, const SourceFile& file, std::size_t offset, const Parser& parse);

}  // namespace hypersafe::smv
