#pragma once

#include "learn/learning.hpp"

namespace hypersafe::learn {

/// A loop is run until it has taken at least this many steps.
inline constexpr std::size_t kLoopSteps = 256;

/// Runs on the black box one trace of a witness that was found in `to_model(learning.hypothesis())`. Gives false, and
/// the hypothesis is then a better one, if the black box does not follow it.
bool follows(Learning& learning, Context& context, const Witness& witness, std::size_t trace);

}  // namespace hypersafe::learn
