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

  /// Looks for a bad state at the next position. A run to it is a shortest one. Throws
  /// Stopped.
  std::optional<Run> advance();

  /// Until a run is found, none of so many positions reaches a bad state.
  std::size_t checked() const { return inputs_.size(); }
  std::size_t signals() const { return graph_.signals(); }

 private:
  Transition transition_;
  Graph graph_;
  Solver solver_;
  MemoryLog memories_;
  /// By position.
  std::vector<std::vector<Literal>> inputs_;
  Transition::Step step_;
};

}  // namespace hypersafe::gates
