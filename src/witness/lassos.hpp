#pragma once

#include "witness/witness.hpp"

namespace hypersafe::witness {

/// Keeps the first `length` steps.
void cut_to(Witness& witness, std::size_t length);

/// Shortens a lasso that repeats itself only because the monitor has not come round yet.
void tighten(Witness& witness);

}  // namespace hypersafe::witness
