#pragma once

#include <deque>

#include "symbolic/model_copy.hpp"
#include "symbolic/tableau.hpp"

namespace hypersafe::symbolic {

/// Each entry is a literal of a formula, and what it has become.
using TranslatedLiterals = std::vector<std::pair<ExprId, Total>>;

/// Puts the literals of a goal in terms of the copies, and appends them to `record` too.
Tableau::Literals translate_literals(Exprs& exprs, const spec::NormalForm& form, const spec::Goal& goal,
                                     const std::deque<ModelCopy>& copies, TranslatedLiterals& record);

}  // namespace hypersafe::symbolic
