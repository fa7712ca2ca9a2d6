#pragma once

#include "learn/compare.hpp"
#include "learn/learning.hpp"

namespace hypersafe::learn {

/// An automaton from a file, or a black box that is learned as the comparison goes on.
struct Subject {
  std::string name;
  std::optional<Automaton> automaton;
  Learning* learning = nullptr;
};

struct Diff {
  struct Side {
    std::string name;
    std::vector<std::string> answer;
    std::optional<Account> learned;
  };

  Verdict verdict = Verdict::Unknown;
  std::optional<Reason> reason;
  Kind kind = Kind::Dfa;
  std::vector<std::string> word;  ///< if they differ
  /// Among the words of the automata, which for a black box is a hypothesis.
  bool is_shortest = false;
  std::array<Side, 2> sides;
  std::uint64_t states = 0;
  std::vector<std::string> left_out;  ///< inputs that only one side has
};

/// Inputs that only one side has are an Error, unless `on_shared_inputs`. A black box's Alphabet is never cut down.
Diff diff(std::array<Subject, 2> subjects, bool on_shared_inputs, const Options& options, const Budget& budget);

}  // namespace hypersafe::learn
