#include "cli/watchdog.hpp"

#include <algorithm>

#include "platform/memory.hpp"

namespace hypersafe::cli {
namespace {

using Seconds = std::chrono::duration<double>;

constexpr Seconds kGrace{0.4};
constexpr double kMemoryMargin = 1.1;
/// It looks again before memory that grows this fast could pass the margin.
constexpr double kFastestBytesPerSecond = 2e10;
constexpr Seconds kShortestNap{0.0005};
constexpr Seconds kLongestNap{0.05};

}  // namespace

Watchdog::Watchdog(const Budget& budget, std::function<void(StopCause)> on_overrun)
    : budget_(budget),
      on_overrun_(std::move(on_overrun)),
      thread_([this](const std::stop_token& token) { watch(token); }) {}

void Watchdog::watch(const std::stop_token& token) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any never_notified;
  Seconds overdue{};
  while (!token.stop_requested()) {
    const double spare =
        kMemoryMargin * static_cast<double>(budget_.memory_limit()) - static_cast<double>(platform::resident_bytes());
    if (spare < 0) return on_overrun_(StopCause::Memory);
    const Seconds nap = std::clamp(Seconds(spare / kFastestBytesPerSecond), kShortestNap, kLongestNap);
    if (const std::optional<StopCause> end = budget_.end()) {
      if (overdue >= kGrace) return on_overrun_(*end);
      overdue += nap;
    }
    never_notified.wait_for(lock, token, nap, [] { return false; });
  }
}

}  // namespace hypersafe::cli
