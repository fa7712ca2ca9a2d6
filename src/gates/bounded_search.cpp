#include "gates/bounded_search.hpp"

namespace hypersafe::gates {

BoundedSearch::BoundedSearch(const Aig& aig, const Budget& budget, std::span<const Memory> memories)
    : transition_(aig), solver_(graph_, budget), memories_(graph_, memories) {
  step_.next.assign(aig.latches.size(), kZero);
}

std::optional<Run> BoundedSearch::advance(std::optional<int> most_conflicts) {
  if (!is_undecided_) {
    solver_.require(step_.is_move);
    solver_.require(step_.bad ^ 1);
    inputs_.push_back(graph_.leaves(transition_.aig().inputs));
    step_ = transition_.add_to(graph_, inputs_.back(), step_.next);
    solver_.require(memories_.add_step(step_.image));
  }
  const Solver::Answer answer = solver_.solve(step_.bad, most_conflicts);
  is_undecided_ = answer == Solver::Answer::Undecided;
  if (answer != Solver::Answer::Yes) return {};
  Run run = solver_.run_of(inputs_);
  run.is_shortest = true;
  return run;
}

}  // namespace hypersafe::gates
