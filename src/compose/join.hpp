#pragma once

#include <bit>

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
  static constexpr std::size_t kFewItems = 4;

  Value value(const Cut& cut, std::uint32_t item) const {
    const Graph& graph = copies_->graph(cut.trace);
    return (cut.on_edge ? graph.values_of_label(item) : graph.values_of_state(item))[cut.column];
  }

  bool meets_equalities(std::size_t trace, std::uint32_t item) const {
    return std::all_of(equalities_.begin(), equalities_.end(), [&](const Equality& own) {
      return own.later.trace != trace || value(own.later, item) == value(own.earlier, chosen[own.earlier.trace]);
    });
  }

  /// Hashes the values that the equalities compare on `trace`: those of an item, or those that the earlier choices
  /// demand.
  std::uint32_t hash_of(std::size_t trace, std::optional<std::uint32_t> item) const {
    Word hash = 0;
    for (const auto& [earlier, later] : equalities_) {
      if (later.trace != trace) continue;
      const Value own = item ? value(later, *item) : value(earlier, chosen[earlier.trace]);
      hash = (std::rotl(hash, 29) ^ static_cast<Word>(own)) * 0x9E3779B97F4A7C15ULL;
    }
    return static_cast<std::uint32_t>(hash >> 32);
  }

  /// Gives the items that may meet the equalities. Each is a hash in its upper half, and a position in its lower.
  std::span<const Word> candidates(std::size_t trace) {
    std::vector<Word>& order = orders_[trace];
    if (!is_sorted_[trace]) {
      order.clear();
      for (const std::uint32_t item : items[trace]) order.push_back(Word{hash_of(trace, item)} << 32 | order.size());
      std::sort(order.begin(), order.end());
      is_sorted_[trace] = true;
    }
    const Word wanted = hash_of(trace, {});
    const auto first = std::lower_bound(order.begin(), order.end(), wanted << 32);
    const auto last = std::find_if(first, order.end(), [&](Word entry) { return entry >> 32 != wanted; });
    return std::span(order).subspan(first - order.begin(), last - first);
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
      for (const Word entry : candidates(trace)) {
        const auto position = static_cast<std::uint32_t>(entry);
        if (meets_equalities(trace, items[trace][position])) take(position);
      }
      return;
    }
    for (std::uint32_t position = 0; position < items[trace].size(); ++position) {
      if (!is_constrained || meets_equalities(trace, items[trace][position])) take(position);
    }
  }

  const Copies* copies_ = nullptr;
  std::span<const Equality> equalities_;
  std::vector<std::vector<Word>> orders_;
  std::vector<bool> is_sorted_;
};

}  // namespace hypersafe::compose
