#pragma once

#include "formats/dot/automaton.hpp"

namespace hypersafe::learn {

using automata::Alphabet;
using automata::Automaton;
using automata::joined;
using automata::Kind;
using automata::Names;
using automata::State;
using automata::Symbol;
using automata::Word;
using automata::WordView;

/// A system that can only be asked what it does on a word.
class BlackBox {
 public:
  BlackBox(std::string name, Kind kind, Alphabet inputs, Names outputs)
      : name(std::move(name)), kind(kind), inputs(std::move(inputs)), outputs(std::move(outputs)) {}
  virtual ~BlackBox() = default;

  /// As `Automaton::answer`, from a fresh start. Throws Error or Stopped.
  virtual Word answer(WordView word) = 0;
  /// The automaton behind it, if it is only simulated.
  virtual const Automaton* truth() const { return nullptr; }

  const std::string name;
  const Kind kind;
  const Alphabet inputs;
  Names outputs;  ///< those seen so far
};

class Simulator : public BlackBox {
 public:
  Simulator(std::string name, Automaton automaton)
      : BlackBox(std::move(name), automaton.kind, automaton.inputs, automaton.outputs),
        automaton_(std::move(automaton)) {}

  Word answer(WordView word) override { return automaton_.answer(word); }
  const Automaton* truth() const override { return &automaton_; }

 private:
  Automaton automaton_;
};

/// A symbol for people to read: in quotes if it is empty or holds a blank or a control character.
std::string shown(const std::string& symbol);
std::string shown(const std::vector<std::string>& word);

}  // namespace hypersafe::learn
