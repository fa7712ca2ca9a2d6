#pragma once

#include <cstddef>
#include <functional>
#include <optional>

#include "base/cores.hpp"
#include "platform/threads.hpp"

namespace hypersafe {

/// A fixed number of worker threads. They start at the first parallel loop, so small jobs never pay for them.
class Workers {
 public:
  /// With a `share`, the calling thread holds one of its cores, and each other worker waits for one.
  explicit Workers(unsigned count, CoreShare* share = nullptr) : count_(count), share_(share) {}

  unsigned count() const { return count_; }

  using Task = std::function<void(std::size_t index, unsigned worker)>;

  /// Runs every index below `tasks`, or throws what a task threw. One worker number is in use by one thread at a time.
  void run(std::size_t tasks, const Task& task);

 private:
  void run_in_parallel(std::size_t first, std::size_t tasks, const Task& task);

  unsigned count_;
  CoreShare* share_;
  std::optional<platform::ThreadPool> pool_;
};

}  // namespace hypersafe
