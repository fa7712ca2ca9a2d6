#pragma once

#include "compose/game.hpp"
#include "compose/trajectories/alignment.hpp"

namespace hypersafe::compose {

/// A formula with trajectories, on the complete graphs of its traces.
struct PacedProblem {
  const Property& property;
  const SearchContext& context;
  /// It accepts what the innermost quantifier seeks: the body under `E`, and its negation under `A`.
  Acceptor& body;
  /// There is one for each trace.
  std::deque<Words>& words;

  /// The tracks of one trajectory. The first traces have these words, and the others any run.
  std::vector<Track> tracks(std::span<const Spelling> known) const {
    std::vector<Track> all;
    for (std::size_t run = 0; run < words.size(); ++run)
      all.push_back({&words[run].runs(), run < known.size() ? &known[run] : nullptr});
    return all;
  }
};

/// The result of a search for words of the outermost traces that settle the formula.
struct WordSearch {
  std::optional<std::vector<Spelling>> witness;
  /// The search has left out no word for its length.
  bool is_exhausted = false;
};

/// Tries all tuples of words, of which the outermost may have `most_letters` each. The trajectories may change their
/// kind once. The first `enumerated_runs` traces must have few words.
WordSearch try_all_words(const PacedProblem& problem, std::size_t most_letters);
std::size_t enumerated_runs(const Property& property);

/// The property must have one inner block. The outer traces show their letters one ahead of the trajectory, which must
/// find its way without knowing more. A win proves that no words settle the formula, and a loss says nothing.
GameResult play_trajectory_game(const PacedProblem& problem, std::size_t most_moves);

}  // namespace hypersafe::compose
