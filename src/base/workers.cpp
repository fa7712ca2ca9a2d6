#include "base/workers.hpp"

#include <algorithm>
#include <atomic>
#include <exception>

namespace hypersafe {

void Workers::run(std::size_t tasks, const Task& task) {
  for (std::size_t i = 0; i < tasks; ++i) {
    const bool is_divisible = count_ > 1 && i + 1 < tasks;
    if (is_divisible && share_ != nullptr) share_->note_parallel_work();
    if (is_divisible && (share_ == nullptr || share_->granted() > 1)) return run_in_parallel(i, tasks, task);
    task(i, 0);
  }
}

void Workers::run_in_parallel(std::size_t first, std::size_t tasks, const Task& task) {
  if (!pool_) pool_.emplace(count_);

  // No exception reaches the pool: a cancelled group of TBB returns normally, which would look like finished work.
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
  // Each leaves when it is done, since a worker that yielded in the middle of a task needs a core to finish it.
  pool_->run(static_cast<unsigned>(std::min<std::size_t>(count_, tasks - first)), [&](unsigned worker) {
    if (worker != 0) enter();
    work_and_leave(worker);
  });
  enter();
  if (failure) std::rethrow_exception(failure);
}

}  // namespace hypersafe
