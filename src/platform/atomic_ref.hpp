#pragma once

#include <atomic>
#include <utility>

namespace hypersafe::platform {

#ifndef __EMSCRIPTEN__
using std::atomic_ref;
#else
/// Emscripten 3.1.6 lacks std::atomic_ref. With one thread, plain accesses do the same.
template <class T>
class atomic_ref {
 public:
  using Order = std::memory_order;

  explicit atomic_ref(T& cell) : cell_(cell) {}

  T load(Order = {}) const { return cell_; }
  void store(T value, Order = {}) const { cell_ = value; }
  T exchange(T value, Order = {}) const { return std::exchange(cell_, value); }
  T fetch_add(T value, Order = {}) const { return exchange(cell_ + value); }
  T fetch_sub(T value, Order = {}) const { return exchange(cell_ - value); }
  T fetch_or(T value, Order = {}) const { return exchange(cell_ | value); }
  bool compare_exchange_strong(T& expected, T value, Order = {}) const {
    const bool is_as_expected = cell_ == expected;
    if (is_as_expected) {
      cell_ = value;
    } else {
      expected = cell_;
    }
    return is_as_expected;
  }

 private:
  T& cell_;
};
#endif

}  // namespace hypersafe::platform
