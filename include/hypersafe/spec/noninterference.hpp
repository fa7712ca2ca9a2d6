#pragma once

#include "hypersafe/model/model.hpp"

namespace hypersafe {

/// "Do these secrets influence these signals?"
struct LeakQuestion {
  std::vector<std::string> secrets;  ///< inputs, registers or frozen variables
  std::vector<std::string> observed;
  /// If set, observation starts once this signal has been true and then false. It may start with `!`.
  std::string reset;
};

/// The text of the spec that asks it: two runs that agree on every other input, choice and initial value agree on what
/// is observed. A secret that the model starts at a constant is freed in `model`, with a warning. Throws Error.
std::string noninterference_spec(Context& context, Model& model, const LeakQuestion& question);

}  // namespace hypersafe
