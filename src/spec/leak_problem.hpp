#pragma once

#include "spec/trace_names.hpp"

namespace hypersafe::spec {

inline constexpr const char* kPublicStart = "\"public start\"";
inline constexpr const char* kPublicInputs = "\"public inputs\"";
inline constexpr const char* kSecretStart = "\"secret start\"";
inline constexpr const char* kSecretInputs = "\"secret inputs\"";
inline constexpr const char* kUndefinedValues = "\"undefined values\"";

/// Gives a problem on one model with secrets its body and the two bodies that go with that. `lower_with` reads the
/// spec's formula, with the groups that it is given.
void pose_leak_question(Exprs& exprs, Problem& problem, const std::function<Formula(Groups)>& lower_with);

}  // namespace hypersafe::spec
