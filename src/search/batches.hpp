#pragma once

#include <array>

#include "base/budget.hpp"
#include "base/workers.hpp"
#include "search/level.hpp"

namespace hypersafe::search {

/// Deals the keys of a level out to the workers. Timing steers only how the work is cut up.
class Batches {
 public:
  using Task = std::function<void(std::span<const Word> keys, unsigned worker)>;

  /// `tick` is called now and then on some worker.
  Batches(Workers& workers, const Budget& budget, std::function<void()> tick)
      : workers_(workers), budget_(budget), tick_(std::move(tick)), buffers_(workers.count()) {}

  /// Whether the next run over this level will use one thread only.
  bool runs_alone(const Level& level) const;
  void run(const Level& level, const Task& task);
  /// Some of the level's batches of `grain` keys.
  void run_part(const Level& level, std::size_t grain, std::size_t first, std::size_t count, const Task& task);

 private:
  enum class Thickness { Thin, Middling, Thick };

  /// On levels of a millisecond or so, threads that share cache lines can be slower than one. So both are timed now and
  /// then.
  class Trial {
   public:
    bool favours_one_thread() const;
    void note(bool was_alone, double seconds_per_key);

   private:
    unsigned levels_ = 0;
    /// With all threads, and with one.
    std::array<double, 2> best_{};
  };

  Thickness thickness_of(const Level& level) const;
  void run_one(const Level& level, std::size_t grain, std::size_t index, unsigned worker, const Task& task);

  Workers& workers_;
  const Budget& budget_;
  std::function<void()> tick_;
  std::vector<std::vector<Word>> buffers_;
  double seconds_per_key_ = 0;
  Trial trial_;
};

}  // namespace hypersafe::search
