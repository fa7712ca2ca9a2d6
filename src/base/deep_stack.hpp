#pragma once

#include <optional>
#include <utility>

#include "platform/threads.hpp"

namespace hypersafe {

/// Calls `work`, on a fresh stack if this one is nearly used up. Recursion that follows the shape of the input
/// goes through here, so that a long chain of operators or DEFINEs cannot overflow the stack.
template <class Work>
auto with_enough_stack(Work work) {
  if (!platform::stack_is_low()) return work();
  std::optional<decltype(work())> result;
  platform::run_on_new_stack([&] { result.emplace(work()); });
  return std::move(*result);
}

}  // namespace hypersafe
