#include "base/workers.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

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

Workers::Workers(unsigned count)
    : count_(count != 0 ? count : static_cast<unsigned>(tbb::info::default_concurrency())) {}

Workers::~Workers() = default;

void Workers::run(std::size_t tasks, const Task& task) {
  if (count_ == 1 || tasks <= 1) {
    for (std::size_t i = 0; i < tasks; ++i) task(i, 0);
    return;
  }
  if (!arena_) arena_ = std::make_unique<Arena>(count_);

  // No exception reaches TBB: a cancelled group returns normally, which would look like finished work.
  std::atomic<std::size_t> next = 0;
  std::atomic<bool> failed = false;
  std::exception_ptr failure;
  const auto work = [&](unsigned worker) {
    try {
      for (std::size_t i = next++; i < tasks && !failed; i = next++) task(i, worker);
    } catch (...) {
      if (!failed.exchange(true)) failure = std::current_exception();
    }
  };
  arena_->arena.execute([&] {
    tbb::task_group group;
    for (unsigned worker = 1; worker < std::min<std::size_t>(count_, tasks); ++worker) {
      group.run([&work, worker] { work(worker); });
    }
    work(0);
    group.wait();
  });
  if (failure) std::rethrow_exception(failure);
}

}  // namespace hypersafe
