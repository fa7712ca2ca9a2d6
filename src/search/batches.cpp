#include "search/batches.hpp"

#include <chrono>

namespace hypersafe::search {
namespace {

constexpr double kBatchSeconds = 100e-6;
constexpr double kThinLevelSeconds = 150e-6;
constexpr std::size_t kLargestGrain = 2048;
constexpr std::size_t kLeastBatches = 16;
constexpr double kLevelOverheadKeys = 64;

}  // namespace

bool Batches::runs_alone(const Level& level) const {
  const double seconds = static_cast<double>(level.size()) * seconds_per_key_;
  return workers_.count() == 1 || (seconds < kThinLevelSeconds && level.size() < 16 * kLargestGrain);
}

void Batches::run_one(const Level& level, std::size_t grain, std::size_t index, unsigned worker, const Task& task) {
  budget_.check();
  if (tick_ && worker == 0) tick_();
  const std::span<const Word> batch = level.batch(index, grain, buffers_[worker]);
  if (!batch.empty()) task(batch, worker);
}

void Batches::run_part(const Level& level, std::size_t grain, std::size_t first, std::size_t count, const Task& task) {
  workers_.run(count, [&](std::size_t i, unsigned worker) { run_one(level, grain, first + i, worker, task); });
}

void Batches::run(const Level& level, const Task& task) {
  const auto started = std::chrono::steady_clock::now();
  const bool is_alone = runs_alone(level);
  // The keys of this level may cost far more than those of the last.
  const std::size_t most = is_alone ? kLargestGrain : std::min(kLargestGrain, level.size() / kLeastBatches + 1);
  const auto grain =
      static_cast<std::size_t>(std::clamp(kBatchSeconds / (seconds_per_key_ + 1e-12), 1.0, static_cast<double>(most)));
  if (is_alone) {
    for (std::size_t i = 0; i < level.batches(grain); ++i) run_one(level, grain, i, 0, task);
  } else {
    run_part(level, grain, 0, level.batches(grain), task);
  }
  const std::chrono::duration<double> took = std::chrono::steady_clock::now() - started;
  seconds_per_key_ = took.count() / (static_cast<double>(level.size()) + kLevelOverheadKeys);
}

}  // namespace hypersafe::search
