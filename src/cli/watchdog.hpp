#pragma once

#include <condition_variable>
#include <thread>

#include "base/budget.hpp"

namespace hypersafe::cli {

/// Holds the limits where no code checks the budget, as inside a parser or a sort. Work that does check it has stopped
/// well before this acts.
class Watchdog {
 public:
  /// `on_overrun` is called on another thread, and ends the process.
  Watchdog(const Budget& budget, std::function<void(StopCause)> on_overrun);

 private:
  void watch(const std::stop_token& token);

  const Budget& budget_;
  std::function<void(StopCause)> on_overrun_;
  std::jthread thread_;
};

}  // namespace hypersafe::cli
