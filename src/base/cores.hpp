#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>

namespace hypersafe {

/// The cores that several jobs share. A thread works only while it holds one, so all jobs together never use more.
class Cores {
 public:
  explicit Cores(unsigned count) : count_(count), free_(static_cast<int>(count)) {}
  unsigned count() const { return count_; }

 private:
  friend class CoreShare;

  unsigned count_;
  int free_;
  std::mutex mutex_;
  std::condition_variable changed_;
};

/// One job's part of some Cores. A scheduler grants it, and the job's threads give up what is over it when they next
/// check their budget.
class CoreShare {
 public:
  explicit CoreShare(Cores& cores) : cores_(cores) {}

  void grant(unsigned count);
  unsigned granted() const { return granted_.load(std::memory_order_relaxed); }
  unsigned held() const { return held_.load(std::memory_order_relaxed); }
  /// From now on no thread waits, so that a job that was stopped can unwind.
  void lift();

  /// Waits for a core.
  void enter();
  void leave();
  bool must_yield() const { return held_.load(std::memory_order_relaxed) > granted(); }
  void yield();

  /// The job has work for more than one thread.
  void note_parallel_work() {
    if (!has_parallel_work_.load(std::memory_order_relaxed)) has_parallel_work_ = true;
  }
  /// Whether it had any since the last call.
  bool take_parallel_work() { return has_parallel_work_.exchange(false) || held_ > 1; }

 private:
  Cores& cores_;
  std::atomic<unsigned> granted_ = 0;
  std::atomic<unsigned> held_ = 0;
  std::atomic<bool> has_parallel_work_ = false;
  bool is_lifted_ = false;
};

}  // namespace hypersafe
