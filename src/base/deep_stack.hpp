#pragma once

#include <functional>
#include <optional>
#include <utility>

namespace hypersafe {

bool stack_is_low();
void run_on_new_stack(const std::function<void()>& work);

/// Calls `work`, on a fresh stack if this one is nearly used up. Recursion that follows the shape of the input
/// goes through here, so that a long chain of operators or DEFINEs cannot overflow the stack.
template <class Work>
auto with_enough_stack(Work work) {
  if (!stack_is_low()) return work();
  std::optional<decltype(work())> result;
  run_on_new_stack([&] { result.emplace(work()); });
  return std::move(*result);
}

}  // namespace hypersafe
