#pragma once

#include "problem/facts.hpp"
#include "problem/task.hpp"

namespace hypersafe {

/// Whether the task has one alternation, and inner models that have a trace under any choices. Such traces can copy the
/// choices of the outer ones.
bool inner_traces_can_copy(const Task& task, const Facts& facts);

/// A problem without alternation, in which each inner trace gives its inputs and its open initial values those that an
/// outer trace has under the same names. If it has no witness, then neither has the source.
Problem with_copied_choices(Exprs& exprs, const Problem& source, const Facts& facts);

}  // namespace hypersafe
