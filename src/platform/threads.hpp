#pragma once

#include <functional>
#include <memory>

namespace hypersafe::platform {

/// Without threads, nothing may start a std::thread or wait for one, and there is one core.
bool has_threads();
/// Those that this process may run on, but no more than its quota of processor time can keep busy.
unsigned available_cores();
/// The processor time of the calling thread.
double thread_seconds();

class ThreadPool {
 public:
  /// It counts the calling thread.
  explicit ThreadPool(unsigned size);
  ~ThreadPool();

  /// Calls `work` for each number below `count`, and for 0 on the calling thread. It must not throw.
  void run(unsigned count, const std::function<void(unsigned)>& work);

 private:
  struct Threads;
  std::unique_ptr<Threads> threads_;
};

bool stack_is_low();
/// Throws what `work` throws, or std::bad_alloc if there is no further stack.
void run_on_new_stack(const std::function<void()>& work);

}  // namespace hypersafe::platform
