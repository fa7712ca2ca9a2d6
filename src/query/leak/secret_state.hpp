#pragma once

#include <map>

#include "model/model.hpp"

namespace hypersafe::query {

struct SecretState {
  /// What its readers see.
  ExprId shown = kNoExpr;
  /// The input that supplies its new values. If there is none yet, it is declared when it is needed.
  std::optional<VarId> free;
};

/// Lets each of these variables take any value whenever the model would change it, or another bit of its word.
void free_changes(Exprs& exprs, Model& model, std::map<VarId, SecretState>& states);

}  // namespace hypersafe::query
