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

  /// Whether a bad state is reached at the next position. After Undecided, it stays at that position. Throws Stopped.
  Solver::Answer advance(std::optional<int> most_conflicts = {});
  /// After Yes, a shortest run.
  Run run() const;

  /// No run of so many positions reaches a bad state.
  std::size_t checked() const { return checked_; }
  std::size_t conflicts() const { return solver_.conflicts(); }
  std::size_t signals() const { return graph_.signals(); }

 private:
  Transition transition_;
  Graph graph_;
  Solver solver_;
  MemoryLog memories_;
  /// By position.
  std::vector<std::vector<Literal>> inputs_;
  Transition::Step step_;
  std::size_t checked_ = 0;
};

}  // namespace hypersafe::gates
