#include "search/batches.hpp"

#include <chrono>
#include <cmath>

namespace hypersafe::search {
namespace {

constexpr double kBatchSeconds = 100e-6;
constexpr double kThinLevelSeconds = 150e-6;
constexpr double kThickLevelSeconds = 2e-3;
constexpr unsigned kLevelsTogether = 24;
constexpr unsigned kLevelsAlone = 8;
constexpr unsigned kLevelsPerTrial = 1024;
constexpr std::size_t kLargestGrain = 2048;
constexpr std::size_t kLeastBatches = 16;
constexpr double kLevelOverheadKeys = 64;

}  // namespace

bool Batches::Trial::favours_one_thread() const {
  return levels_ >= kLevelsTogether && (levels_ < kLevelsTogether + kLevelsAlone || best_[1] < best_[0]);
}

void Batches::Trial::note(bool was_alone, double seconds_per_key) {
  if (levels_ == 0) best_ = {HUGE_VAL, HUGE_VAL};
  if (levels_ < kLevelsTogether + kLevelsAlone) best_[was_alone] = std::min(best_[was_alone], seconds_per_key);
  levels_ = (levels_ + 1) % kLevelsPerTrial;
}

Batches::Thickness Batches::thickness_of(const Level& level) const {
  const double seconds = static_cast<double>(level.size()) * seconds_per_key_;
  if (workers_.count() == 1 || (seconds < kThinLevelSeconds && level.size() < 16 * kLargestGrain))
    return Thickness::Thin;
  return seconds < kThickLevelSeconds && level.size() < 64 * kLargestGrain ? Thickness::Middling : Thickness::Thick;
}

bool Batches::runs_alone(const Level& level) const {
  const Thickness thickness = thickness_of(level);
  return thickness == Thickness::Thin || (thickness == Thickness::Middling && trial_.favours_one_thread());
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
  const bool is_on_trial = thickness_of(level) == Thickness::Middling;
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
  if (is_on_trial) trial_.note(is_alone, seconds_per_key_);
}

}  // namespace hypersafe::search
