#pragma once

#include "formats/verilog/monitors/terms.hpp"

namespace hypersafe::verilog {

/// Follows any number of attempts of a property at once. Its states are the obligations that attempts can leave for
/// later letters, and a set of them is active at a time.
///
/// A disjunction of obligations is one state (the subset construction), so that nothing is guessed. Only a disjunction
/// with both a weak and a strong loop, or one too many, is resolved by a guess, and then some sequence of guesses
/// succeeds exactly if all attempts do.
struct Automaton {
  /// What becomes of an obligation at a letter.
  struct Move {
    enum class Kind { Pass, Fail, Enter, All, Branch, Guess };

    Kind kind = Kind::Pass;
    /// It is the state that is entered, or the condition of a branch.
    std::size_t subject = 0;
    /// These are earlier moves. A branch has that for the true condition first.
    std::vector<std::size_t> parts;
  };
  struct State {
    std::size_t move = 0;
    /// An attempt fails if it stays among such states for ever.
    bool is_rejecting = false;
  };

  /// Throws TooManyStates.
  static Automaton of(Terms& terms, Terms::Id property);

  std::vector<Move> moves;
  std::vector<State> states;
  /// It is the move of a new attempt.
  std::size_t start = 0;
  bool has_guesses = false;
};

}  // namespace hypersafe::verilog
