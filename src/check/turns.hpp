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
  void add(Work work) { waiting_.emplace(0, Turn{std::move(work)}); }
  void run();

 private:
  struct Turn {
    Work work;
    double seconds = 0;
    /// It counts the pieces that have needed a second turn, up to this one.
    double rank = 0;
  };

  std::multimap<double, Turn> waiting_;
};

}  // namespace hypersafe::check
