#pragma once

#include "problem/facts.hpp"
#include "problem/task.hpp"

// A prefix answers a task only if its traces can go on for ever, fairly and within the premises, or into a fault of a
// model. These functions say where that is certain. Anywhere else, an engine must show a continuation.
namespace hypersafe {

/// Whether a search has seen all states of a trace's model, and no dead end.
using IsKnownLive = std::function<bool(std::size_t trace)>;

/// Every path of this trace with a step or more goes on, whatever the formula demands.
bool path_goes_on(const Task& task, const Facts& facts, std::size_t trace, const IsKnownLive& is_known_live = {});

/// Every prefix that completes the goal goes on. Under premises, it does so by repeating its last inputs.
bool prefix_goes_on(const Exprs& exprs, const Task& task, const Facts& facts, const spec::Goal& goal,
                    const IsKnownLive& is_known_live = {});

/// Whether a prefix goes on exactly if its inputs can go on within the premises. The models then need not close a loop.
bool inputs_decide_continuation(const Exprs& exprs, const Task& task, const Facts& facts, const spec::Goal& goal);

}  // namespace hypersafe
