#pragma once

#include <functional>
#include <memory>

#include "learn/teacher.hpp"

namespace hypersafe::learn {

/// Thrown when a hypothesis would outgrow its limit, as it does without end if the black box is not finite.
class TooManyStates : public std::exception {};

/// An algorithm that asks a teacher until it can propose an automaton.
class Learner {
 public:
  Learner(Teacher& teacher, std::size_t most_states) : teacher_(teacher), most_states_(most_states) {}
  virtual ~Learner() = default;

  /// Its outputs have the black box's numbers; the caller adds their names.
  virtual Automaton propose() = 0;
  /// `hypothesis` is the last proposal. It gets the last output of `counterexample` wrong, and no earlier one.
  virtual void refine(const Automaton& hypothesis, const Word& counterexample) = 0;

 protected:
  void admit(std::size_t states) const {
    if (states > most_states_) throw TooManyStates();
  }
  const Alphabet& inputs() const { return teacher_.box().inputs; }
  Kind kind() const { return teacher_.box().kind; }

  Teacher& teacher_;

 private:
  std::size_t most_states_;
};

/// L*'s table at a proposal, as text.
struct ObservationTable {
  std::vector<std::string> steps;  ///< what changed it since the last proposal
  /// The first row and the first column hold the words.
  std::vector<std::vector<std::string>> cells;
  std::size_t upper_rows = 0;  ///< the rest are their extensions by one input
};
using TableViewer = std::function<void(const ObservationTable&)>;

std::unique_ptr<Learner> make_lsharp(Teacher& teacher, std::size_t most_states);
/// `viewer` may be empty.
std::unique_ptr<Learner> make_lstar(Teacher& teacher, std::size_t most_states, TableViewer viewer);
std::unique_ptr<Learner> make_pushdown_learner(Teacher& teacher, std::size_t most_states);

}  // namespace hypersafe::learn
