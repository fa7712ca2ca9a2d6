#pragma once

#include "compose/conditions.hpp"

namespace hypersafe::compose {

/// The moves that a search has met, seen from the monitor alone: from which state, to which, and with what marks.
/// A cycle of the product is one of these arcs too, and there are few of them.
class MonitorArcs {
 public:
  explicit MonitorArcs(const Conditions& conditions) : conditions_(conditions) {}

  void add(State from, std::span<const StateId> ids, const JointMoves& joint);
  void add(const MonitorArcs& others);

  /// By monitor state, whether it lies on an accepted cycle of arcs.
  std::vector<bool> recurrent_states(std::size_t states, const Budget& budget) const;
  /// Those that some arc among these states requests and misses. A weak automaton has none.
  std::vector<search::CycleSource::Condition> conditions_among(const std::vector<bool>& states) const;

 private:
  static constexpr std::uint32_t kRequested = 1;
  static constexpr std::uint32_t kMissed = 2;

  const Conditions& conditions_;
  /// The source, the target, and the mark of each condition.
  Interner<std::uint32_t> arcs_;
};

}  // namespace hypersafe::compose
