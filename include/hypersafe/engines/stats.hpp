#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "hypersafe/base/budget.hpp"
#include "hypersafe/compose/reductions.hpp"

namespace hypersafe {

/// Why there is no answer.
enum class Reason {
  Timeout,
  Memory,
  Interrupted,
  States,
  Hypothesis,
  Depth,
  Deadlock,
  NoTraces,
  Unsupported,
  TooWide,
  Failed,
  Undefined,
  Vacuous,
};

constexpr Reason reason_of(StopCause cause) {
  return cause == StopCause::Timeout  ? Reason::Timeout
         : cause == StopCause::Memory ? Reason::Memory
                                      : Reason::Interrupted;
}

/// The other way round: nothing unless a budget was spent.
constexpr std::optional<StopCause> cause_of(Reason reason) {
  for (const StopCause cause : {StopCause::Timeout, StopCause::Memory, StopCause::Interrupted}) {
    if (reason_of(cause) == reason) return cause;
  }
  return {};
}

struct Stats {
  std::uint64_t states = 0;  ///< of the product, as stored
  std::uint64_t transitions = 0;
  std::uint64_t model_states = 0;
  /// The positions that were fully checked: no witness is this short.
  std::size_t depth = 0;
  double seconds = 0;
  std::vector<Saving> savings;
  /// Set by the concolic search: whether a term that the solver gave up on was given a concrete value.
  std::optional<bool> made_concrete;
};

struct Progress {
  std::size_t depth = 0;
  std::uint64_t states = 0;
};

}  // namespace hypersafe
