#pragma once

namespace hypersafe::query {

// The groups of variables that `same` can name in a spec with secrets.
inline constexpr const char* kPublicStart = "\"public start\"";
inline constexpr const char* kPublicInputs = "\"public inputs\"";
inline constexpr const char* kSecretStart = "\"secret start\"";
inline constexpr const char* kSecretInputs = "\"secret inputs\"";
inline constexpr const char* kUndefinedValues = "\"undefined values\"";

/// In a spec with `declassify`, this is true in a step in which a run is given just the values that it computes.
inline constexpr const char* kUnaltered = "\"unaltered\"";

}  // namespace hypersafe::query
