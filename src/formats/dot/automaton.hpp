#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace hypersafe::automata {

using State = std::uint32_t;
/// The number of an input or of an output.
using Symbol = std::uint32_t;
using Word = std::vector<Symbol>;
using WordView = std::span<const Symbol>;

/// No table of an automaton may have more entries.
inline constexpr std::size_t kMostTransitions = 20'000'000;

/// A DFA is a Moore machine with the outputs kReject and kAccept.
enum class Kind { Dfa, Moore, Mealy };
inline constexpr Symbol kReject = 0;
inline constexpr Symbol kAccept = 1;
std::vector<std::string> dfa_outputs();

Word joined(WordView first, WordView second, WordView third = {});

/// Names, numbered in the order in which they came.
class Names {
 public:
  Names() = default;
  explicit Names(const std::vector<std::string>& names);

  /// The number of `name`, which is added if it is new.
  Symbol add(const std::string& name);
  std::optional<Symbol> find(std::string_view name) const;
  const std::string& operator[](Symbol number) const { return names_[number]; }
  Symbol size() const { return static_cast<Symbol>(names_.size()); }
  const std::vector<std::string>& all() const { return names_; }
  std::vector<std::string> spell(WordView word) const;

 private:
  std::vector<std::string> names_;
  std::map<std::string, Symbol, std::less<>> numbers_;
};

/// The inputs. With calls and returns, the automaton is visibly pushdown.
struct Alphabet : Names {
  Word calls;
  Word returns;

  bool is_pushdown() const { return !calls.empty(); }
  bool is_call(Symbol input) const;
  bool is_return(Symbol input) const;
  /// Those that are neither.
  Word internals() const;
  /// Whether each return closes a call and no call stays open.
  bool is_balanced(WordView word) const;
};

/// An open call, and the state that it was made in.
struct Caller {
  State state = 0;
  Symbol call = 0;
};

/// What a pushdown automaton does on the return `input`.
struct Return {
  State from = 0;
  Caller caller;
  Symbol input = 0;
};

struct Configuration {
  State state = 0;
  std::vector<Caller> stack;
};

/// A complete deterministic automaton. A pushdown automaton is a DFA with a single entry: a call pushes its Caller and
/// goes to the initial state, a return pops one, and only balanced words are accepted.
struct Automaton {
  Kind kind = Kind::Dfa;
  Alphabet inputs;
  Names outputs;
  Names states;
  State initial = 0;
  std::vector<State> targets;  ///< by `edge`; those of calls and returns are not used
  std::vector<Symbol> labels;  ///< outputs: by `edge` in a Mealy machine, and else by state
  std::vector<State> resumed;  ///< by `return_edge`

  /// With `size` states, named s0, s1 and so on, and tables for the caller to fill.
  static Automaton blank(Kind kind, Alphabet inputs, State size);

  State size() const { return states.size(); }
  std::size_t edge(State from, Symbol input) const { return std::size_t{from} * inputs.size() + input; }
  State next(State from, Symbol input) const { return targets[edge(from, input)]; }
  /// The output that a step shows.
  Symbol output(State from, Symbol input) const {
    return labels[kind == Kind::Mealy ? edge(from, input) : next(from, input)];
  }

  std::size_t return_count() const;
  std::size_t return_edge(const Return& step) const;
  /// The inverse of `return_edge`.
  Return return_at(std::size_t index) const;

  /// Each return in `word` must close a call.
  Configuration run(State from, WordView word) const;
  /// A Mealy machine gives an output per input. The others give one output, that of the last state.
  Word answer(State from, WordView word) const;
  Word answer(WordView word) const { return answer(initial, word); }
  /// Whether no input leads out of `state`.
  bool is_sink(State state) const;
  /// Such as "Mealy machine".
  std::string_view kind_name() const;
};

}  // namespace hypersafe::automata
