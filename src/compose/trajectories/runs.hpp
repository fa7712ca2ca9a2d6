#pragma once

#include "compose/copies.hpp"
#include "search/lasso.hpp"

namespace hypersafe::compose {

/// The fair runs of one trace, as a graph of positions. A position is a step of the model, and its letter is what the
/// formula sees of that step. Of the labels that look alike to the formula, one stands for all as their letter.
class Runs {
 public:
  using Position = search::NodeId;

  /// It has a state more than it has labels, and the last is the one at `loop`.
  struct Run {
    std::vector<StateId> states;
    std::vector<LabelId> labels;
    std::size_t loop = 0;
  };

  /// The trace's graph must be complete. With `merges_repeats`, a word has no letter twice in a row.
  Runs(const Copies& copies, const Property& property, std::size_t trace, bool merges_repeats);

  bool merges_repeats() const { return merges_repeats_; }
  const std::vector<Position>& initial() const { return initial_; }
  std::span<const search::Edge> edges_of(Position position) const { return graph_.edges_of(position); }
  LabelId letter(Position position) const { return letters_[steps_[position][0]]; }

  std::size_t conditions() const { return fairness_.conditions(); }
  bool requests(Position position, std::size_t condition) const { return value(position, 2 * condition); }
  bool grants(Position position, std::size_t condition) const { return value(position, 2 * condition + 1); }

  /// Whether a run can keep the position's letter for ever.
  bool may_halt(Position position) const { return may_halt_[position]; }
  /// Whether a run can come to another letter.
  bool may_change(Position position) const { return may_change_[position]; }
  /// Whether all runs halt, and have finitely many words between them.
  bool has_few_words() const { return has_few_words_; }

  /// A run that starts with the word, which must have one. If it `halts`, it then keeps the last letter.
  Run run_with(std::span<const LabelId> word, bool halts) const;

 private:
  bool value(Position position, std::size_t column) const {
    return source_.values_of_label(steps_[position][0])[column] != 0;
  }
  void choose_letters(const Copies& copies, const Property& property, std::size_t trace);
  void add_positions();
  std::vector<bool> with_fair_future(const search::ExpandedGraph& graph) const;
  void find_changes();

  const Graph& source_;
  const Budget& budget_;
  bool merges_repeats_;
  search::Acceptance fairness_;
  /// By label.
  std::vector<LabelId> letters_;
  /// A position is a label and the state that the step leads to.
  Interner<std::uint32_t> steps_;
  search::ExpandedGraph graph_;
  std::vector<Position> initial_;
  /// By initial position, a state that it leaves.
  std::unordered_map<Position, StateId> starts_;
  std::vector<bool> may_halt_;
  std::vector<bool> may_change_;
  bool has_few_words_ = true;
};

}  // namespace hypersafe::compose
