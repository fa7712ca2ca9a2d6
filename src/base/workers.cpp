#include "base/workers.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>
#include <sched.h>

#include <algorithm>
#include <atomic>
#include <exception>

namespace hypersafe {

// More threads than cores need both the global limit and an arena of that size.
struct Workers::Arena {
  explicit Arena(unsigned count)
      : limit(tbb::global_control::max_allowed_parallelism, count), arena(static_cast<int>(count)) {}
  tbb::global_control limit;
  tbb::task_arena arena;
};

// TBB would say the same, but takes a tenth of a short run to start.
unsigned available_cores() {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof(allowed), &allowed) == 0 ? CPU_COUNT(&allowed) : CPU_SETSIZE;
}

Workers::Workers(unsigned count, CoreShare* share) : count_(count), share_(share) {}

Workers::~Workers() = default;

void Workers::run(std::size_t tasks, const Task& task) {
  for (std::size_t i = 0; i < tasks; ++i) {
    const bool is_divisible = count_ > 1 && i + 1 < tasks;
    if (is_divisible && share_ != nullptr) share_->note_parallel_work();
    if (is_divisible && (share_ == nullptr || share_->granted() > 1)) return run_in_parallel(i, tasks, task);
    task(i, 0);
  }
}

void Workers::run_in_parallel(std::size_t first, std::size_t tasks, const Task& task) {
  if (!arena_) arena_ = std::make_unique<Arena>(count_);

  // No exception reaches TBB: a cancelled group returns normally, which would look like finished work.
  std::atomic<std::size_t> next = first;
  std::atomic<bool> failed = false;
  std::exception_ptr failure;
  const auto work_and_leave = [&](unsigned worker) {
    try {
      for (std::size_t i = next++; i < tasks && !failed; i = next++) {
        if (share_ != nullptr) share_->note_parallel_work();
        task(i, worker);
      }
    } catch (...) {
      if (!failed.exchange(true)) failure = std::current_exception();
    }
    if (share_ != nullptr) share_->leave();
  };
  const auto enter = [&] {
    if (share_ != nullptr) share_->enter();
  };
  arena_->arena.execute([&] {
    tbb::task_group group;
    for (unsigned worker = 1; worker < std::min<std::size_t>(count_, tasks - first); ++worker) {
      group.run([&, worker] {
        enter();
        work_and_leave(worker);
      });
    }
    // A worker that yielded in the middle of a task needs this thread's core to finish it.
    work_and_leave(0);
    group.wait();
  });
  enter();
  if (failure) std::rethrow_exception(failure);
}

}  // namespace hypersafe
