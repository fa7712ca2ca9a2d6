#pragma once

#include "compose/monitor.hpp"
#include "compose/symmetry.hpp"

namespace hypersafe::compose {

/// One thread's look at all tuples of some states, without a step: what the monitor does on them.
class ClassScanner {
 public:
  /// Whether all that a tuple's moves depend on fits in a word. The copies share one graph.
  static bool fits(const Monitor& monitor);

  ClassScanner(const Monitor& monitor, const Symmetry& symmetry);

  /// The tuples of `members` that start with the one at `first`. Of those that are alike, only the sorted one.
  void scan(State state, std::span<const StateId> members, std::size_t first);
  void flush();

  /// Some tuple completes the goal, or faults.
  bool has_met_goal() const { return has_met_goal_; }
  /// Each is a state of the monitor, its next one, and a label for each trace.
  const Interner<std::uint32_t>& moves() const { return moves_; }
  AutomatonStepper& stepper() { return stepper_; }

 private:
  static constexpr std::size_t kRows = explore::Machine::kMostRows;
  static constexpr unsigned kSlotBits = 10;

  void choose(std::size_t trace, std::span<const StateId> members, std::size_t from, Word shapes);
  void look_at(std::size_t row);

  const Graph& graph_;
  const Budget& budget_;
  AutomatonStepper stepper_;
  unsigned shape_bits_;
  /// By trace, whether it is alike to the one before.
  std::vector<bool> follows_;
  std::vector<StateId> chosen_;

  State state_ = 0;
  std::size_t rows_ = 0;
  std::size_t flushes_ = 0;
  std::vector<StateId> ids_;
  std::array<Word, kRows> shapes_{};
  std::array<Word, kRows> summaries_{};
  /// Shapes and summaries that were looked at in this state.
  std::array<Word, std::size_t{1} << kSlotBits> recent_;
  std::vector<bool> is_looked_at_;
  Interner<std::uint32_t> moves_;
  bool has_met_goal_ = false;
};

}  // namespace hypersafe::compose
