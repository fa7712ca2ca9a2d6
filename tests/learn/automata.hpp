#pragma once

#include "formats/dot/dot.hpp"
#include "learn/test_words.hpp"
#include "support/program.hpp"

namespace hypersafe::testing {

inline automata::Automaton automaton_from(const std::string& text) {
  std::vector<Remark> warnings;
  return automata::read_automaton(SourceFile("test.dot", text), warnings);
}

/// Over a, b and c. If `is_pushdown`, b is a call and c a return.
inline automata::Automaton random_automaton(automata::Kind kind, bool is_pushdown, automata::State size,
                                            learn::Dice& dice) {
  automata::Alphabet inputs{automata::Names({"a", "b", "c"})};
  if (is_pushdown) inputs = {inputs, {1}, {2}};
  automata::Automaton automaton = automata::Automaton::blank(kind, inputs, size);
  automaton.outputs = automata::Names(kind == automata::Kind::Dfa ? automata::dfa_outputs() : Arguments{"x", "y"});
  for (automata::State& target : automaton.targets) target = dice.below(size);
  for (automata::State& target : automaton.resumed) target = dice.below(size);
  for (automata::Symbol& label : automaton.labels) label = dice.one_in(4) ? 1 : 0;
  return automaton;
}

/// The length of a shortest separating word, found by trying every word of up to `longest` inputs.
inline std::optional<std::size_t> first_difference(const automata::Automaton& left, const automata::Automaton& right,
                                                   std::size_t longest) {
  std::vector<automata::Word> words(1);
  for (std::size_t next = 0; next < words.size(); ++next) {
    const automata::Word word = words[next];
    if (left.outputs.spell(left.answer(word)) != right.outputs.spell(right.answer(word))) return word.size();
    for (automata::Symbol input = 0; input < left.inputs.size() && word.size() < longest; ++input)
      words.push_back(automata::joined(word, {&input, 1}));
  }
  return {};
}

}  // namespace hypersafe::testing
