#pragma once

#include "compose/alternation/acceptor.hpp"
#include "compose/monitor_stepper.hpp"

namespace hypersafe::compose {

/// The inner quantifiers and the body, as a monitor over the outermost block. It accepts the tuples that refute an
/// outermost `forall`, or that satisfy an outermost `exists`.
class InnerQuantifiers final : public MonitorStepper {
 public:
  /// The automaton is for the body if the innermost block is `exists`, and else for its negation.
  /// `goes_on` marks the traces of which every path does.
  InnerQuantifiers(const Copies& copies, const Property& property, spec::Automaton& automaton, Acceptor::Strength body,
                   const std::vector<bool>& goes_on);

  std::size_t traces() const override { return traces_; }
  std::size_t conditions() const override { return 1; }
  const JointMoves& joint_moves(std::span<const StateId> ids, State state) override;
  std::span<const Equality> state_equalities(State /*state*/) override { return {}; }

  Acceptor& top() const { return *levels_.back(); }
  /// The top, if it is a plain subset construction: it then accepts exactly by reaching the empty set.
  Subsets* subsets() const { return subsets_; }
  /// The strength of the hardest automaton that is complemented.
  Acceptor::Strength hardest() const { return hardest_; }
  std::size_t work() const;
  /// An inner trace has reached a fault of its model, so the moves mean nothing any more.
  bool has_met_fault() const { return faults_.in_model; }

 private:
  const Copies& copies_;
  std::size_t traces_;
  Acceptor::Faults faults_;
  std::vector<std::unique_ptr<Acceptor>> levels_;
  Subsets* subsets_ = nullptr;
  Acceptor::Strength hardest_ = Acceptor::Strength::Safety;
  JointMoves joint_;
};

}  // namespace hypersafe::compose
