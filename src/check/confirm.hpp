#pragma once

#include "engines/evidence.hpp"

namespace hypersafe::check {

/// Replays whatever traces the evidence holds, by the plain evaluator. Throws std::logic_error if they do not show what
/// it claims, or Stopped.
void confirm(Context& context, const Task& task, engines::Evidence& evidence, const Budget& budget);

/// The error for a fault that has its path, which is replayed.
ReachableFault fault_of(const Context& context, const Task& task, const engines::FaultMet& fault);

}  // namespace hypersafe::check
