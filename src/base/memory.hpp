#pragma once

#include <cstddef>

namespace hypersafe {

/// What the machine has, or the tightest limit on this process's cgroup.
std::size_t available_bytes();

/// What this process and its counted children hold.
std::size_t resident_bytes();

/// Makes a child process count as ours for as long as this object lives.
class CountedChild {
 public:
  explicit CountedChild(int process);
  CountedChild(const CountedChild&) = delete;
  CountedChild& operator=(const CountedChild&) = delete;
  ~CountedChild();

 private:
  int process_;
};

}  // namespace hypersafe
