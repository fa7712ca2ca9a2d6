#pragma once

#include "compose/join.hpp"

namespace hypersafe::compose {

using State = spec::Automaton::State;

/// The ways in which a tuple of states and a monitor state can step. It depends on the states only through their
/// shapes and their summary, so it is worked out once and serves many tuples.
struct JointMoves {
  /// A group of edges per trace, and where the monitor goes on their labels.
  struct Move {
    State target;
    const std::vector<std::uint32_t>* postponed;
    std::uint32_t first_group;
  };

  std::vector<Move> moves;
  std::vector<std::uint32_t> groups;
  /// Two with one serial number, other than 0, are equal.
  std::uint32_t serial = 0;
  bool model_faults = false;
  /// Groups on whose labels the spec faults, if there are any.
  std::vector<std::uint32_t> faulting_groups;

  const std::uint32_t* groups_of(const Move& move) const { return groups.data() + move.first_group; }
};

/// The monitor's side of a product over the first `traces()` copies.
class MonitorStepper {
 public:
  virtual ~MonitorStepper() = default;
  virtual std::size_t traces() const = 0;
  /// The acceptance conditions that `postponed` refers to.
  virtual std::size_t conditions() const = 0;
  /// The states must be expanded. The result is valid until the next call.
  virtual const JointMoves& joint_moves(std::span<const StateId> ids, State state) = 0;
  /// A tuple that breaks one of these has no move in `state`.
  virtual std::span<const Equality> state_equalities(State state) = 0;
};

/// A path through the graphs of the first copies.
struct Path {
  enum class Ending { Open, Loop, ModelFault, SpecFault };

  std::vector<std::vector<StateId>> states;
  std::vector<std::vector<LabelId>> labels;  ///< one tuple fewer
  /// A model faults in the step after the last; a spec faults in the last step.
  Ending ending = Ending::Open;
  std::size_t loop = 0;

  /// Adds a step along one group per trace, to `targets` or else to the first target of each.
  void extend(const Copies& copies, const std::uint32_t* groups, std::span<const StateId> targets = {});
  /// `more` starts where this path ends.
  void append(const Path& more);
};

/// Puts the targets of one group per trace into the join.
void load_targets(const Copies& copies, std::span<const StateId> ids, const std::uint32_t* groups, Join& join);

}  // namespace hypersafe::compose
