#include "gates/bounded_search.hpp"

namespace hypersafe::gates {

BoundedSearch::BoundedSearch(const Aig& aig, const Budget& budget, std::span<const Memory> memories)
    : transition_(aig), solver_(graph_, budget), memories_(graph_, memories) {
  step_.next.assign(aig.latches.size(), kZero);
}

Solver::Answer BoundedSearch::advance(std::optional<int> most_conflicts) {
  if (inputs_.size() == checked_) {
    solver_.require(step_.is_move);
    inputs_.push_back(graph_.leaves(transition_.aig().inputs));
    step_ = transition_.add_to(graph_, inputs_.back(), step_.next);
    solver_.require(memories_.add_step(step_.image));
  }
  const Solver::Answer answer = solver_.solve(step_.bad, most_conflicts);
  if (answer != Solver::Answer::No) return answer;
  solver_.require(step_.bad ^ 1);
  ++checked_;
  return answer;
}

Run BoundedSearch::run() const {
  Run run{.positions = inputs_.size(), .is_shortest = true};
  for (const std::vector<Literal>& inputs : inputs_) {
    for (const Literal input : inputs) run.bits += solver_.value(input).value_or(false) ? '1' : '0';
  }
  return run;
}

}  // namespace hypersafe::gates
