#include "base/cores.hpp"

#include <climits>

namespace hypersafe {

void CoreShare::grant(unsigned count) {
  const std::lock_guard lock(cores_.mutex_);
  if (is_lifted_ || count == granted_) return;
  granted_ = count;
  cores_.changed_.notify_all();
}

void CoreShare::lift() {
  const std::lock_guard lock(cores_.mutex_);
  is_lifted_ = true;
  granted_ = UINT_MAX;
  cores_.changed_.notify_all();
}

void CoreShare::enter() {
  std::unique_lock lock(cores_.mutex_);
  cores_.changed_.wait(lock, [&] { return is_lifted_ || (held_ < granted_ && cores_.free_ > 0); });
  ++held_;
  --cores_.free_;
}

void CoreShare::leave() {
  const std::lock_guard lock(cores_.mutex_);
  --held_;
  ++cores_.free_;
  cores_.changed_.notify_all();
}

void CoreShare::yield() {
  leave();
  enter();
}

}  // namespace hypersafe
