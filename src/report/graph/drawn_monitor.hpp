#pragma once

#include <map>

#include "report/graph/drawing.hpp"
#include "witness/tableau.hpp"

namespace hypersafe::report {

/// The monitor as it is drawn: the plain tableau of the goal, whose states can be told in the formula's own words.
class DrawnMonitor {
 public:
  using State = witness::Tableau::State;
  using Letter = std::vector<witness::Kleene>;

  DrawnMonitor(Context& context, const Property& property, const Budget& budget);

  const witness::Tableau& tableau() const { return tableau_; }
  State initial() const;
  /// Without the moves that demand more than another. All bad states are one, which has no move.
  std::vector<witness::Tableau::Move> moves(const State& state, const Letter& letter) const;
  bool is_bad(const State& state) const { return is_finite_ && state.demands.empty(); }
  /// The states along a witness, one more than its steps. A loop is followed until the monitor closes it too.
  std::vector<State> run_on(const Witness& witness) const;

  /// "q0", "q1", ... in the order of asking; the legend says what each stands for.
  std::string name_of(const State& state);
  std::vector<std::string> legend() const { return legend_; }

 private:
  const Context& context_;
  const Property& property_;
  witness::Tableau tableau_;
  bool is_finite_ = false;
  std::vector<bool> is_in_premise_;
  std::map<State, std::size_t> numbers_;
  std::vector<std::string> legend_;
};

}  // namespace hypersafe::report
