#include "compose/conditions.hpp"

#include "base/collections.hpp"

namespace hypersafe::compose {

Conditions::Conditions(const Copies& copies, std::size_t traces, std::size_t of_monitor)
    : copies_(copies), of_monitor_(of_monitor) {
  for (std::size_t trace = 0; trace < traces; ++trace) {
    for (std::size_t index = 0; index < copies.fairness_conditions(trace); ++index) fairness_.push_back({trace, index});
  }
}

bool Conditions::is_compassion(std::uint32_t condition) const {
  if (condition < of_monitor_) return false;
  const auto [trace, index] = fairness_[condition - of_monitor_];
  return copies_.source(trace).slice.total->fairness[index].request != kTrue;
}

Conditions::Mark Conditions::mark(std::uint32_t condition, std::span<const StateId> ids, const std::uint32_t* groups,
                                  const JointMoves::Move& move) const {
  if (condition < of_monitor_) {
    const bool is_postponed = contains(*move.postponed, condition);
    return {is_postponed, is_postponed};
  }
  const auto [trace, index] = fairness_[condition - of_monitor_];
  const Graph& graph = copies_.graph(trace);
  const Value* const values = graph.values_of_label(graph.shape_of(ids[trace]).label(groups[trace]));
  return {values[2 * index] != 0, values[2 * index + 1] == 0};
}

bool Conditions::allows(const search::EdgeFilter& filter, std::span<const StateId> ids, const std::uint32_t* groups,
                        const JointMoves::Move& move) const {
  const auto is_requested = [&](std::uint32_t condition) { return mark(condition, ids, groups, move).is_requested; };
  const auto is_missed = [&](std::uint32_t condition) { return mark(condition, ids, groups, move).is_missed; };
  return std::none_of(filter.forbidden.begin(), filter.forbidden.end(), is_requested) &&
         std::none_of(filter.granted.begin(), filter.granted.end(), is_missed);
}

}  // namespace hypersafe::compose
