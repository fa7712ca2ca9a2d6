#pragma once

#include "base/workers.hpp"
#include "hypersafe/base/budget.hpp"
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
  void run_one(const Level& level, std::size_t grain, std::size_t index, unsigned worker, const Task& task);

  Workers& workers_;
  const Budget& budget_;
  std::function<void()> tick_;
  std::vector<std::vector<Word>> buffers_;
  double seconds_per_key_ = 0;
};

}  // namespace hypersafe::search
