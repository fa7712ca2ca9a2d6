#pragma once

#include "gates/simulation.hpp"
#include "gates/transition.hpp"

namespace hypersafe::gates {

/// Looks for a deep leak by carrying a difference between two copies from register to register.
///
/// Random runs get through long stretches, such as the rounds of a hash, but never guess a bus transaction. A solver
/// finds the transaction, but cannot see past a few rounds. So the two take turns on one concrete run, which grows
/// whenever either reaches a new milestone: a register whose copies had not differed or, failing that, a control bit
/// with a value that it has not had.
class Steering {
 public:
  /// Told of each register, by its index, when its copies differ for the first time.
  using OnReached = std::function<void(std::size_t)>;

  Steering(const Aig& aig, std::span<const Register> registers, const Budget& budget, OnReached on_reached);

  /// Starts anew. Each round looks further than the one before. Throws Stopped.
  std::optional<Run> search(unsigned round);

 private:
  /// The end of a piece of the run.
  struct Waypoint {
    std::size_t positions = 0;
    std::vector<bool> state;
  };
  /// A latch and a value of it.
  using ControlValue = std::pair<std::size_t, bool>;

  enum class Progress { None, Milestone, Leak };

  Progress wander(std::size_t steps);
  Progress solve(std::size_t depth, bool seeks_control);
  /// Appends the inputs of some positions to the run.
  Progress extend(const std::string& bits);
  void note_milestones(std::span<const Lanes> state);
  std::vector<Lanes> last_state() const;

  const Aig& aig_;
  std::span<const Register> registers_;
  const Budget& budget_;
  OnReached on_reached_;
  Transition transition_;
  Walk walk_;
  Run run_;
  std::vector<Waypoint> waypoints_;
  /// These are the milestones that this round has not reached.
  std::vector<std::size_t> equal_registers_;
  std::vector<ControlValue> unseen_values_;
};

}  // namespace hypersafe::gates
