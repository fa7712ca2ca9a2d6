#pragma once

#include <numeric>

#include "compose/copies.hpp"
#include "spec/automaton.hpp"

namespace hypersafe::compose {

/// Two observed columns that must be equal. `earlier` is on a lower trace than `later`.
struct Equality {
  Cut earlier;
  Cut later;
};

struct Equalities {
  std::vector<Equality> on_states;
  std::vector<Equality> on_edges;
};

/// Finds the equalities without which an automaton state has no transition.
class RequiredEqualities {
 public:
  RequiredEqualities(const Copies& copies, spec::Automaton& automaton);
  Equalities at(spec::Automaton::State state) const;

 private:
  spec::Automaton& automaton_;
  /// Equalities, by what is known of the letter when one of them fails.
  std::map<std::vector<spec::Truth>, std::vector<Equality>> by_consequence_;
};

/// Enumerates the tuples, one item per trace, that meet some equalities. Items are state ids or label ids.
class Join {
 public:
  explicit Join(std::size_t traces)
      : items(traces), chosen(traces), positions(traces), orders_(traces), is_sorted_(traces) {}

  std::vector<std::vector<std::uint32_t>> items;
  /// The current tuple, and where its members stand in `items`.
  std::vector<std::uint32_t> chosen;
  std::vector<std::uint32_t> positions;

  /// `enter(t)` is asked before trace t is chosen, and may skip all tuples with the choices so far.
  template <class Enter, class Visit>
  void run(const Copies& copies, std::span<const Equality> equalities, Enter enter, Visit visit) {
    copies_ = &copies;
    equalities_ = equalities;
    std::fill(is_sorted_.begin(), is_sorted_.end(), false);
    choose(0, enter, visit);
  }

  template <class Visit>
  void run(const Copies& copies, std::span<const Equality> equalities, Visit visit) {
    run(
        copies, equalities, [](std::size_t /*trace*/) { return true; }, visit);
  }

 private:
  static constexpr std::size_t kFewItems = 8;

  Value value(const Cut& cut, std::uint32_t item) const {
    const Graph& graph = copies_->graph(cut.trace);
    return (cut.on_edge ? graph.values_of_label(item) : graph.values_of_state(item))[cut.column];
  }

  /// Compares an item of `trace` with what the earlier choices demand of it, or with another item.
  std::strong_ordering compare(std::size_t trace, std::uint32_t item, const std::uint32_t* other = nullptr) const {
    for (const auto& [earlier, later] : equalities_) {
      if (later.trace != trace) continue;
      const auto order =
          value(later, item) <=> (other != nullptr ? value(later, *other) : value(earlier, chosen[earlier.trace]));
      if (order != 0) return order;
    }
    return std::strong_ordering::equal;
  }

  std::span<const std::uint32_t> matches(std::size_t trace) {
    const std::vector<std::uint32_t>& own = items[trace];
    std::vector<std::uint32_t>& order = orders_[trace];
    if (!is_sorted_[trace]) {
      order.resize(own.size());
      std::iota(order.begin(), order.end(), 0);
      std::stable_sort(order.begin(), order.end(),
                       [&](auto a, auto b) { return std::is_lt(compare(trace, own[a], &own[b])); });
      is_sorted_[trace] = true;
    }
    const auto first =
        std::partition_point(order.begin(), order.end(), [&](auto i) { return std::is_lt(compare(trace, own[i])); });
    const auto end = std::partition_point(first, order.end(), [&](auto i) { return compare(trace, own[i]) == 0; });
    return {std::to_address(first), std::to_address(end)};
  }

  template <class Enter, class Visit>
  void choose(std::size_t trace, Enter& enter, Visit& visit) {
    if (!enter(trace)) return;
    const auto take = [&](std::uint32_t position) {
      positions[trace] = position;
      chosen[trace] = items[trace][position];
      trace + 1 == items.size() ? visit() : choose(trace + 1, enter, visit);
    };
    const auto is_here = [&](const Equality& equality) { return equality.later.trace == trace; };
    const bool is_constrained = std::any_of(equalities_.begin(), equalities_.end(), is_here);
    if (is_constrained && items[trace].size() > kFewItems) {
      for (const std::uint32_t position : matches(trace)) take(position);
      return;
    }
    for (std::uint32_t position = 0; position < items[trace].size(); ++position) {
      if (!is_constrained || compare(trace, items[trace][position]) == 0) take(position);
    }
  }

  const Copies* copies_ = nullptr;
  std::span<const Equality> equalities_;
  std::vector<std::vector<std::uint32_t>> orders_;
  std::vector<bool> is_sorted_;
};

}  // namespace hypersafe::compose
