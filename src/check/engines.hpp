#pragma once

#include "check/query.hpp"

namespace hypersafe::check {

/// Looks for traces that meet a goal with the engine that the options name, or else with the one that suits the models.
/// It puts its method and any notes in `result`.
Finding find_traces(const Query& query, const spec::NormalForm& form, const spec::Goal& goal, Result& result);
/// The same for the outermost block of a formula with alternation, which only the explicit engine decides.
Finding find_alternating(const Query& query, spec::NormalForm& form, Result& result);

}  // namespace hypersafe::check
