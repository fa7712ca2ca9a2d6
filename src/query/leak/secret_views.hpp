#pragma once

#include <map>

#include "model/model.hpp"

namespace hypersafe::query {

/// What the readers of a variable see in its place: a free value where a layer applies, and else the base.
struct View {
  struct Layer {
    ExprId condition = kTrue;
    VarId free = 0;
    Value mask = -1;
    /// The value is that of a declassified signal in another run. Such layers come last.
    bool is_given = false;
  };

  /// A cut's driver. Without one, the base is the variable itself.
  ExprId driver = kNoExpr;
  std::vector<Layer> layers;
  Span span;
};

/// Puts the views into every expression of the model, its cuts and its secrets' conditions included. Gives the
/// condition that each given value is the one that it covers. Throws Error.
ExprId apply_views(Exprs& exprs, Model& model, const std::map<VarId, View>& views);

}  // namespace hypersafe::query
