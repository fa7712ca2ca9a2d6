#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <exception>
#include <functional>
#include <optional>

namespace hypersafe {

enum class StopCause { Timeout, Memory, Interrupted };

/// Thrown out of any search that may not go on. A search that was cut short never returns normally.
class Stopped : public std::exception {
 public:
  explicit Stopped(StopCause cause) : cause_(cause) {}
  StopCause cause() const { return cause_; }
  const char* what() const noexcept override {
    return cause_ == StopCause::Timeout  ? "the time ran out"
           : cause_ == StopCause::Memory ? "the memory ran out"
                                         : "interrupted";
  }

 private:
  StopCause cause_;
};

/// The time and memory that a run may use. Safe to share between threads.
class Budget {
 public:
  static constexpr double kNoLimit = 1e9;  ///< seconds; it keeps a deadline inside the clock's range

  /// Without `memory_bytes`, the limit is most of what the machine or its cgroup allows.
  explicit Budget(std::optional<double> seconds = {}, std::optional<std::size_t> memory_bytes = {});

  /// Runs work that is worth only so long, under a budget that also ends when this one does. False if it was stopped.
  bool attempt(double seconds, const std::function<void(const Budget&)>& work) const;

  /// Safe in a signal handler.
  void interrupt() const { interrupted_.store(true, std::memory_order_relaxed); }

  /// Throws Stopped once the budget is spent. Cheap enough to call every few microseconds.
  void check() const;

  /// Throws Stopped unless the process may grow by `bytes`.
  void reserve(std::size_t bytes) const;

  bool affords(std::size_t bytes) const;
  std::size_t spare_bytes() const;

 private:
  using Clock = std::chrono::steady_clock;

  const Budget* whole_ = nullptr;
  Clock::time_point deadline_ = Clock::time_point::max();
  std::size_t memory_limit_;
  mutable std::atomic<bool> interrupted_ = false;
  mutable std::atomic<Clock::time_point> next_memory_check_{Clock::time_point::min()};
};

}  // namespace hypersafe
