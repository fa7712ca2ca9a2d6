#pragma once

#include "base/budget.hpp"
#include "hypersafe/verdict.hpp"

namespace hypersafe {

constexpr Reason reason_of(StopCause cause) {
  return cause == StopCause::Timeout  ? Reason::Timeout
         : cause == StopCause::Memory ? Reason::Memory
                                      : Reason::Interrupted;
}

/// Gives nothing unless the reason is that a budget was spent.
constexpr std::optional<StopCause> cause_of(Reason reason) {
  for (const StopCause cause : {StopCause::Timeout, StopCause::Memory, StopCause::Interrupted}) {
    if (reason_of(cause) == reason) return cause;
  }
  return {};
}

inline void keep_longer_lists(RegistersSoFar& kept, const RegistersSoFar& other) {
  if (other.equal.size() > kept.equal.size()) kept.equal = other.equal;
  if (other.reached.size() > kept.reached.size()) kept.reached = other.reached;
}

}  // namespace hypersafe
