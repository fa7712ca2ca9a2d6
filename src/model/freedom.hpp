#pragma once

#include "model/model.hpp"

namespace hypersafe {

/// Whether it offers one value only.
bool is_single(const Assignment& assignment);

/// Who decides each variable of a model.
struct Freedom {
  Freedom(const Exprs& exprs, const Model& model);

  std::vector<bool> is_input;        ///< the environment, at every step
  std::vector<bool> has_open_start;  ///< the environment, at step 0 only
};

}  // namespace hypersafe
