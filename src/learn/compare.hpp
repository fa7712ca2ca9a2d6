#pragma once

#include "check/checker.hpp"
#include "learn/black_box.hpp"

namespace hypersafe::learn {

/// `forall left. forall right. G (equal inputs) -> G (equal outputs)`. Both models have each name, as a value.
Problem sameness(Context& context, const Model& left, const Model& right, const std::vector<std::string>& inputs,
                 const std::vector<std::string>& outputs);

/// `automaton` with its inputs numbered as in `inputs`, all of which it has, each in the same role.
Automaton over(const Automaton& automaton, const Alphabet& inputs);

struct Comparison {
  std::optional<Word> word;  ///< a shortest one that they answer differently; none if they are equivalent
  std::uint64_t states = 0;  ///< pairs that the search met
};

/// The automata have the same kind and Alphabet. Throws Stopped.
Comparison compare(const Automaton& left, const Automaton& right, const Options& options, const Budget& budget);

}  // namespace hypersafe::learn
