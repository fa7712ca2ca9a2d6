#pragma once

#include "spec/normal_form.hpp"

namespace hypersafe::spec {

/// The body of an alternating formula, in two parts. A witness meets the first, and settles the formula that has the
/// second as its body. That is the same as settling the whole, provided that every inner model has a trace.
struct SplitBody {
  /// It reads only the outermost block, as the premise `G F ready[A]` does.
  NnfId outer = NormalForm::kTrueFormula;
  /// It is negated if the innermost quantifier is `forall`, so that the innermost traces always seek to meet it.
  NnfId inner = NormalForm::kTrueFormula;
};

/// All of the body is `inner`.
SplitBody whole_body(NormalForm& form, const Property& property);
SplitBody split_body(const Exprs& exprs, NormalForm& form, const Property& property);

}  // namespace hypersafe::spec
