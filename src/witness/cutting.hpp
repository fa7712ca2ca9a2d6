#pragma once

#include "witness/witness.hpp"

namespace hypersafe::witness {

/// The first `count` steps at which a run is read, by the plain evaluator. They count on through the rounds of its
/// loop.
std::vector<std::size_t> steps_read(const Context& context, const Reading& reading, const FullRun& run,
                                    std::size_t count);

/// The trace that the formula sees of a run, with `run.read` as its positions.
Trace cut_of(const FullRun& run, std::optional<std::size_t> loop);

/// Why the witness's trace is not what is read of its full run; nothing if it is.
std::optional<std::string> flaw_in_cut(const Context& context, const Reading& reading, const Witness& witness,
                                       std::size_t trace);

}  // namespace hypersafe::witness
