#include "check/schedule.hpp"

#include "base/collections.hpp"

namespace hypersafe::check {

Schedule schedule_for(const Task& task, const Facts& facts, const Candidates& candidates, bool waits_for_first) {
  Schedule schedule;
  for (const engines::Engine* engine : candidates.engines) {
    engines::Fit fit = engine->fit(task, facts);
    if (fit.prospect > Prospect::Remote || (fit.prospect == Prospect::Remote && candidates.are_chosen)) {
      fit.prospect = std::max(fit.prospect, Prospect::Poor);
      schedule.slots.insert(fit.goes_first ? schedule.slots.begin() : schedule.slots.end(), {engine, fit});
    } else if (!fit.why_not.empty() && !contains(schedule.notes, fit.why_not)) {
      schedule.notes.push_back(std::move(fit.why_not));
    }
  }
  if (waits_for_first && schedule.slots.size() > 1 && schedule.slots[0].fit.prospect == Prospect::Poor)
    schedule.slots.erase(schedule.slots.begin());
  return schedule;
}

void Course::advance(double seconds, std::optional<Depth> depth) {
  seconds_ += seconds;
  is_on_levels_ = depth.has_value();
  if (depth && (marks_.empty() || *depth > marks_.back().depth)) marks_.push_back({seconds_, *depth});
}

double Course::pace_beside(const Course& rival) const {
  if (!is_on_levels_) return 1;
  const auto further = std::partition_point(rival.marks_.begin(), rival.marks_.end(),
                                            [&](const Mark& mark) { return mark.depth <= marks_.back().depth; });
  if (further == rival.marks_.end()) return 1;
  return std::min(1.0, (further->seconds + tuning::kWarmUp) / (seconds_ + tuning::kWarmUp));
}

double Course::steadiness() const {
  if (!is_on_levels_) return 1;
  const auto later = std::partition_point(marks_.begin(), marks_.end(),
                                          [&](const Mark& mark) { return mark.seconds <= seconds_ / 2; });
  const Depth gained = marks_.back().depth - (later == marks_.begin() ? 0 : std::prev(later)->depth);
  return std::min(1.0, static_cast<double>(gained) / tuning::kSteadyLevels + tuning::kWarmUp / seconds_);
}

void Demand::charge(unsigned cores) { usage = usage * (1 - tuning::kTurn / tuning::kMemory) + cores * tuning::kTurn; }

// Each core goes to the demand that has lately had the least for its weight.
std::vector<unsigned> share_cores(std::span<const Demand> demands, unsigned cores) {
  std::vector<unsigned> granted(demands.size());
  const auto load_of = [&](std::size_t i) {
    return (demands[i].usage + granted[i] * tuning::kTurn) / demands[i].weight;
  };
  for (unsigned core = 0; core < cores && !demands.empty(); ++core) {
    std::optional<std::size_t> next;
    for (std::size_t i = 0; i < demands.size(); ++i) {
      if ((demands[i].is_parallel || granted[i] == 0) && (!next || load_of(i) < load_of(*next))) next = i;
    }
    // With the spare cores, the first can go parallel without waiting for its next turn.
    ++granted[next.value_or(0)];
  }
  return granted;
}

}  // namespace hypersafe::check
