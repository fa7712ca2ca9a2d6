#pragma once

#include "model/formula.hpp"

namespace hypersafe::spec {

/// Says that two traces have equal values of the signals, which are given on trace 0.
ExprId traces_agree(Exprs& exprs, std::span<const ExprId> signals, std::size_t first, std::size_t second);

/// Adds the functional consistency of a part whose inside is hidden: in each step, `answers_agree` holds if
/// `inputs_agree` held in all earlier steps and `inputs_agree_now` holds in this one. Returns the new node.
std::uint32_t add_equal_answers(Formula& formula, ExprId inputs_agree, ExprId inputs_agree_now, ExprId answers_agree,
                                const Span& span = {});

}  // namespace hypersafe::spec
