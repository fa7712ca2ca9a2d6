#pragma once

namespace hypersafe::platform {

/// Makes the memory of a child process count as ours for as long as this object lives.
class CountedChild {
 public:
  explicit CountedChild(int process);
  CountedChild(const CountedChild&) = delete;
  CountedChild& operator=(const CountedChild&) = delete;
  ~CountedChild();

 private:
  int process_;
};

}  // namespace hypersafe::platform
