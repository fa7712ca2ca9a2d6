#pragma once

#include "gates/memory_log.hpp"
#include "gates/solver.hpp"
#include "gates/transition.hpp"

namespace hypersafe::gates {

/// Bounded model checking of a model's circuit, one position after another. The steps are laid out in one graph, so
/// the copies of a design share their gates for as long as no difference can have arrived there.
class BoundedSearch {
 public:
  BoundedSearch(const Aig& aig, const Budget& budget, std::span<const Memory> memories = {});

  /// Looks for a bad state at the next position. A run to it is a shortest one. If the conflicts are too few to tell,
  /// the next call goes on with the same position. Throws Stopped.
  std::optional<Run> advance(std::optional<int> most_conflicts = {});

  /// Until a run is found, none of so many positions reaches a bad state.
  std::size_t checked() const { return inputs_.size() - (is_undecided_ ? 1 : 0); }
  std::size_t signals() const { return graph_.signals(); }

 private:
  Transition transition_;
  Graph graph_;
  Solver solver_;
  MemoryLog memories_;
  /// By position.
  std::vector<std::vector<Literal>> inputs_;
  Transition::Step step_;
  bool is_undecided_ = false;
};

}  // namespace hypersafe::gates
