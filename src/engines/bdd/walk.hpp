#pragma once

#include "engines/bdd/machine.hpp"
#include "witness/witness.hpp"

namespace hypersafe::engines {

/// Builds a path of a machine piece by piece. It picks its start once it first moves.
class BddWalk {
 public:
  BddWalk(const BddMachine& machine, const Bdd& starts) : machine_(machine), here_(starts) {}

  /// It has not moved, and may start in exactly these states.
  bool is_at(const Bdd& starts) const { return trace_.empty() && here_ == starts; }
  /// Whether the walk can stand in the set. If so, it does.
  bool narrow(const Bdd& set);
  /// Goes down the levels to the first that meets the target. They start where the walk stands.
  void descend(std::span<const Bdd> levels, const Bdd& target, const Bdd& steps = bddtrue);
  /// By a shortest way. False if there is none; the walk has not moved then.
  bool go_to(const Bdd& through, const Bdd& target);
  void step_into(const Bdd& target, const Bdd& steps = bddtrue);
  /// Ends with a fair loop. The walk stands in the core.
  void loop_in(const FairCore& core);

  /// The states so far, each with the inputs that lead to the next.
  Trace trace() const { return trace_.empty() ? Trace{machine_.encoding.pick(here_)} : trace_; }
  std::optional<std::size_t> loop() const { return loop_; }

 private:
  void add(const Valuation& from, Valuation to, const Bdd& steps);
  bool meets_since(std::size_t first, const Bdd& steps) const;

  const BddMachine& machine_;
  Bdd here_;
  Trace trace_;
  std::optional<std::size_t> loop_;
};

}  // namespace hypersafe::engines
