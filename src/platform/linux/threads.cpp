#include "platform/threads.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>
#include <sched.h>

#include <algorithm>
#include <ctime>

#include "platform/linux/cgroup.hpp"

namespace hypersafe::platform {

bool has_threads() { return true; }

// TBB would say the same, but takes a tenth of a short run to start.
unsigned available_cores() {
  cpu_set_t allowed;
  const std::size_t cores = sched_getaffinity(0, sizeof(allowed), &allowed) == 0 ? CPU_COUNT(&allowed) : CPU_SETSIZE;
  return static_cast<unsigned>(std::min(cores, cgroup_cores().value_or(cores)));
}

double thread_seconds() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

// More threads than cores need both the global limit and an arena of that size.
struct ThreadPool::Threads {
  explicit Threads(unsigned size)
      : limit(tbb::global_control::max_allowed_parallelism, size), arena(static_cast<int>(size)) {}
  tbb::global_control limit;
  tbb::task_arena arena;
};

ThreadPool::ThreadPool(unsigned size) : threads_(std::make_unique<Threads>(size)) {}

ThreadPool::~ThreadPool() = default;

void ThreadPool::run(unsigned count, const std::function<void(unsigned)>& work) {
  threads_->arena.execute([&] {
    tbb::task_group group;
    for (unsigned worker = 1; worker < count; ++worker) group.run([&work, worker] { work(worker); });
    work(0);
    group.wait();
  });
}

}  // namespace hypersafe::platform
