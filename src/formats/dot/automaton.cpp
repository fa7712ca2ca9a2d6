#include "formats/dot/automaton.hpp"

#include "base/collections.hpp"

namespace hypersafe::automata {
namespace {

std::size_t position_in(const Word& symbols, Symbol symbol) {
  return static_cast<std::size_t>(std::find(symbols.begin(), symbols.end(), symbol) - symbols.begin());
}

}  // namespace

std::vector<std::string> dfa_outputs() { return {"reject", "accept"}; }

Word joined(WordView first, WordView second, WordView third) {
  Word word;
  word.reserve(first.size() + second.size() + third.size());
  for (const WordView part : {first, second, third}) append(word, part);
  return word;
}

Names::Names(const std::vector<std::string>& names) {
  for (const std::string& name : names) add(name);
}

Symbol Names::add(const std::string& name) {
  const auto [entry, is_new] = numbers_.try_emplace(name, size());
  if (is_new) names_.push_back(name);
  return entry->second;
}

std::optional<Symbol> Names::find(std::string_view name) const {
  const auto found = numbers_.find(name);
  return found == numbers_.end() ? std::nullopt : std::optional(found->second);
}

std::vector<std::string> Names::spell(WordView word) const {
  std::vector<std::string> spelt;
  spelt.reserve(word.size());
  for (const Symbol symbol : word) spelt.push_back(names_[symbol]);
  return spelt;
}

bool Alphabet::is_call(Symbol input) const { return contains(calls, input); }
bool Alphabet::is_return(Symbol input) const { return contains(returns, input); }

Word Alphabet::internals() const {
  Word found;
  for (Symbol input = 0; input < size(); ++input) {
    if (!is_call(input) && !is_return(input)) found.push_back(input);
  }
  return found;
}

bool Alphabet::is_balanced(WordView word) const {
  std::size_t depth = 0;
  for (const Symbol input : word) {
    if (is_call(input)) ++depth;
    if (is_return(input) && depth-- == 0) return false;
  }
  return depth == 0;
}

Automaton Automaton::blank(Kind kind, Alphabet inputs, State size) {
  Automaton automaton{kind, std::move(inputs)};
  for (State state = 0; state < size; ++state) automaton.states.add('s' + std::to_string(state));
  automaton.targets.resize(automaton.edge(size, 0));
  automaton.labels.resize(kind == Kind::Mealy ? automaton.targets.size() : size);
  automaton.resumed.resize(automaton.return_count());
  return automaton;
}

std::size_t Automaton::return_count() const {
  return std::size_t{size()} * size() * inputs.calls.size() * inputs.returns.size();
}

std::size_t Automaton::return_edge(const Return& step) const {
  const std::size_t pair = std::size_t{step.from} * size() + step.caller.state;
  return (pair * inputs.calls.size() + position_in(inputs.calls, step.caller.call)) * inputs.returns.size() +
         position_in(inputs.returns, step.input);
}

Return Automaton::return_at(std::size_t index) const {
  const std::size_t triple = index / inputs.returns.size();
  const std::size_t pair = triple / inputs.calls.size();
  return {static_cast<State>(pair / size()),
          {static_cast<State>(pair % size()), inputs.calls[triple % inputs.calls.size()]},
          inputs.returns[index % inputs.returns.size()]};
}

Configuration Automaton::run(State from, WordView word) const {
  Configuration now{from, {}};
  for (const Symbol input : word) {
    if (inputs.is_call(input)) {
      now.stack.push_back({now.state, input});
      now.state = initial;
    } else if (inputs.is_return(input)) {
      now.state = resumed[return_edge({now.state, now.stack.back(), input})];
      now.stack.pop_back();
    } else {
      now.state = next(now.state, input);
    }
  }
  return now;
}

Word Automaton::answer(State from, WordView word) const {
  if (kind != Kind::Mealy) return {inputs.is_balanced(word) ? labels[run(from, word).state] : kReject};
  Word outputs_shown;
  outputs_shown.reserve(word.size());
  for (const Symbol input : word) {
    outputs_shown.push_back(output(from, input));
    from = next(from, input);
  }
  return outputs_shown;
}

bool Automaton::is_sink(State state) const {
  const Word internals = inputs.internals();
  for (std::size_t index = 0; index < resumed.size(); ++index) {
    const Return step = return_at(index);
    if ((step.from == state || step.caller.state == state) && resumed[index] != state) return false;
  }
  return std::all_of(internals.begin(), internals.end(), [&](Symbol input) { return next(state, input) == state; });
}

std::string_view Automaton::kind_name() const {
  if (inputs.is_pushdown()) return "visibly pushdown automaton";
  return kind == Kind::Dfa ? "DFA" : kind == Kind::Moore ? "Moore machine" : "Mealy machine";
}

}  // namespace hypersafe::automata
