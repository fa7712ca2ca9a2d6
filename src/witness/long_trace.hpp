#pragma once

#include "witness/witness.hpp"

namespace hypersafe::witness {

/// For each of the first `steps` steps of a trace, whether the model allows it. Where both the trace and the model's
/// text are long, like steps are judged together, by the text that is left once their values are known to lie in
/// narrow ranges.
std::vector<bool> allowed_steps(const Context& context, const Model& model, const Trace& trace, std::size_t steps);

}  // namespace hypersafe::witness
