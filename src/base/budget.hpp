#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <exception>
#include <functional>
#include <mutex>
#include <optional>

namespace hypersafe {

class CoreShare;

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

/// The time and memory that a run may use, together with its child processes. Safe to share between threads.
class Budget {
 public:
  static constexpr double kNoLimit = 1e9;  ///< seconds; it keeps a deadline inside the clock's range

  /// Without `memory_bytes`, the limit is most of what the machine or its cgroup allows.
  explicit Budget(std::optional<double> seconds = {}, std::optional<std::size_t> memory_bytes = {});
  /// For work that ends with `whole`, and that runs only while `share` has a core for it.
  Budget(const Budget& whole, CoreShare& share);

  /// Runs work that is worth only so long, under a budget that also ends when this one does. False if it was stopped.
  /// Time in which the work is paused does not count.
  bool attempt(double seconds, const std::function<void(const Budget&)>& work) const;

  /// As `attempt`, for work on one thread whose outcome can change a verdict or an exit status. The clock plays no
  /// part: the work reports its effort to `spend`, so it gets equally far on every run. A unit is about a second's
  /// work. Gives what cut the work short, if anything did.
  std::optional<StopCause> attempt_counted(double effort, const std::function<void(const Budget&)>& work) const;
  /// Throws Stopped once a counted attempt has used up its effort. Elsewhere it does nothing.
  void spend(double effort) const;

  /// Safe in a signal handler.
  void interrupt() const { interrupted_.store(true, std::memory_order_relaxed); }

  /// Throws Stopped once the budget is spent, and waits while the core is needed elsewhere. Cheap enough to call every
  /// few microseconds.
  void check() const;
  /// As `check`, but it never waits. For a thread whose work goes on in another thread or process.
  void check_limits() const;
  /// Whether `check` would wait.
  bool must_yield() const;
  /// For a mutex whose holder may call `check`: it waits without a core, which the holder may need.
  std::unique_lock<std::mutex> lock(std::mutex& mutex) const;
  /// Why no work at all can go on. Memory is no such cause, since it can be freed.
  std::optional<StopCause> end() const { return end_at(Clock::now()); }

  /// Throws Stopped unless the process may grow by `bytes`.
  void reserve(std::size_t bytes) const;
  bool affords(std::size_t bytes) const;
  std::size_t memory_limit() const { return memory_limit_; }

 private:
  using Clock = std::chrono::steady_clock;

  std::optional<StopCause> end_at(Clock::time_point now) const;
  void count_running_time(Clock::time_point now) const;

  const Budget* whole_ = nullptr;
  CoreShare* share_ = nullptr;
  Clock::time_point deadline_ = Clock::time_point::max();
  std::size_t memory_limit_;
  /// Only a counted attempt has a limit on its effort.
  mutable std::optional<double> effort_left_;
  /// Only an attempt has a limit on its running time.
  std::optional<Clock::duration> running_time_limit_;
  mutable std::atomic<Clock::rep> running_time_ = 0;
  mutable std::atomic<Clock::time_point> counted_until_{Clock::now()};
  mutable std::atomic<bool> interrupted_ = false;
  mutable std::atomic<Clock::time_point> next_memory_check_{Clock::time_point::min()};
};

/// Why `work` was cut short, if it was.
std::optional<StopCause> stop_of(const std::function<void()>& work);

}  // namespace hypersafe
