#include "check/schedule.hpp"

#include "base/collections.hpp"

namespace hypersafe::check {
namespace {

std::vector<double> weights_of(std::span<const Demand> demands) {
  std::vector<double> weights;
  double of_rivals = 0;
  bool has_favourite = false;
  for (const Demand& demand : demands) {
    weights.push_back(tuning::row_of(demand.prospect).weight);
    has_favourite |= demand.prospect == Prospect::Good;
    if (demand.prospect != Prospect::Good && !demand.wants_own_core) of_rivals += weights.back();
  }
  for (std::size_t i = 0; i < demands.size() && has_favourite; ++i) {
    if (demands[i].prospect != Prospect::Good && !demands[i].wants_own_core)
      weights[i] *= tuning::kShareOfRivals / of_rivals;
  }
  double of_others = 0;
  for (std::size_t i = 0; i < demands.size(); ++i) of_others += demands[i].wants_own_core ? 0 : weights[i];
  for (std::size_t i = 0; i < demands.size(); ++i) {
    if (demands[i].wants_own_core) weights[i] = std::max(of_others, 1.0);
  }
  return weights;
}

}  // namespace

Schedule schedule_for(const Task& task, const Facts& facts, const Candidates& candidates, bool waits_for_first,
                      const engines::Engine* leader) {
  Schedule schedule;
  for (const engines::Engine* engine : candidates.engines) {
    engines::Fit fit = engine->fit(task, facts);
    if (fit.prospect > Prospect::Remote || (fit.prospect == Prospect::Remote && candidates.are_chosen)) {
      fit.prospect = std::max(fit.prospect, Prospect::Poor);
      const bool goes_first = fit.goes_first || (engine == leader && fit.wants_own_core && !waits_for_first);
      schedule.slots.insert(goes_first ? schedule.slots.begin() : schedule.slots.end(), {engine, std::move(fit)});
    } else if (!fit.why_not.empty() && !contains(schedule.notes, fit.why_not)) {
      schedule.notes.push_back(std::move(fit.why_not));
    }
  }
  if (waits_for_first && schedule.slots.size() > 1 && schedule.slots[0].fit.prospect == Prospect::Poor)
    schedule.slots.erase(schedule.slots.begin());
  return schedule;
}

// Stride scheduling: each core goes to the demand with the least debt.
std::vector<unsigned> share_cores(std::span<Demand> demands, unsigned cores) {
  std::vector<unsigned> granted;
  unsigned wanted = 0;
  for (const Demand& demand : demands) {
    granted.push_back(demand.is_parallel ? cores : 1);
    wanted += granted.back();
  }
  if (wanted <= cores) {
    // With the spare cores, the first can go parallel without waiting for its next turn.
    if (!demands.empty()) granted[0] += cores - wanted;
    return granted;
  }
  const std::vector<double> weights = weights_of(demands);
  std::fill(granted.begin(), granted.end(), 0);
  for (unsigned core = 0; core < cores;) {
    std::optional<std::size_t> next;
    for (std::size_t i = 0; i < demands.size(); ++i) {
      const bool can_use_it = demands[i].is_parallel || granted[i] == 0;
      if (can_use_it && (!next || demands[i].debt < demands[*next].debt)) next = i;
    }
    Demand& demand = demands[next.value()];
    demand.debt += 1 / weights[*next];
    if (demand.overrun != 0) {
      --demand.overrun;
      continue;
    }
    ++granted[*next];
    ++core;
  }
  // A demand that cannot use its share saves no credit for later.
  double least = std::numeric_limits<double>::max();
  for (std::size_t i = 0; i < demands.size(); ++i) {
    if (demands[i].is_parallel || granted[i] == 0) least = std::min(least, demands[i].debt);
  }
  for (Demand& demand : demands) demand.debt = std::max(0.0, demand.debt - least);
  return granted;
}

}  // namespace hypersafe::check
