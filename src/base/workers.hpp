#pragma once

#include <cstddef>
#include <functional>
#include <memory>

namespace hypersafe {

/// A fixed number of worker threads. They start at the first parallel loop, so small jobs never pay for them.
class Workers {
 public:
  /// 0 means one per available core.
  explicit Workers(unsigned count);
  ~Workers();

  unsigned count() const { return count_; }

  using Task = std::function<void(std::size_t index, unsigned worker)>;

  /// Runs every index below `tasks`, or throws what a task threw. One worker number is in use by one thread at a time.
  void run(std::size_t tasks, const Task& task);

 private:
  struct Arena;

  unsigned count_;
  std::unique_ptr<Arena> arena_;
};

}  // namespace hypersafe
