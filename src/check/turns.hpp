#pragma once

#include <functional>
#include <map>
#include <optional>

namespace hypersafe::check {

/// Shares time between pieces of work that cannot be paused. Each gets a short turn first, and one that needs more
/// starts again later with a longer turn, so easy ones end early and none starves the others.
class Turns {
 public:
  static constexpr double kFirstSeconds = 1;

  /// It gets no limit if no other work is left, and gives false if its turn was too short.
  using Work = std::function<bool(std::optional<double> seconds)>;

  /// Work may add more work.
  void add(Work work) { waiting_.emplace(kFirstSeconds, std::move(work)); }

  void run() {
    // The turns grow so fast that all work that is thrown away takes a third of the last turn.
    constexpr double kGrowth = 4;
    while (!waiting_.empty()) {
      auto next = waiting_.extract(waiting_.begin());
      if (next.mapped()(waiting_.empty() ? std::nullopt : std::optional(next.key()))) continue;
      next.key() *= kGrowth;
      waiting_.insert(std::move(next));
    }
  }

 private:
  std::multimap<double, Work> waiting_;
};

}  // namespace hypersafe::check
