#pragma once

#include "hypersafe/model/model.hpp"

namespace hypersafe {

/// Reads a model in any supported format, which is told by how the text starts. Throws Error.
Model read_model(Context& context, SourceFile source);

}  // namespace hypersafe
