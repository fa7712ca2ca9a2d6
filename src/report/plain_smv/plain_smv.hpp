#pragma once

#include "model/model.hpp"

namespace hypersafe::report {

struct PlainSmv {
  std::string text;
  /// These sentences say what the text lacks. It starts with them, as comments.
  std::vector<std::string> notes;
};

/// Writes an SMV model as one module that NuSMV 2.7 reads, with its specs about one trace. Throws Error.
PlainSmv to_plain_smv(Context& context, const Model& model);

}  // namespace hypersafe::report
