#pragma once

#include <random>
#include <string>
#include <vector>

namespace hypersafe::testing {

struct ModelShape {
  unsigned most_variables = 3;
  bool constraints = true;  ///< INIT, INVAR and TRANS, and so dead ends
  bool fairness = true;
  bool faults = false;
  /// Ranges that are negative, offset or have gaps, and `/` and `mod` on them.
  bool odd_numbers = false;
};

/// Writes small SMV models, and then formulas about the last one. A seed gives the same text on every platform.
class RandomProblems {
 public:
  explicit RandomProblems(unsigned seed) : random_(seed) {}

  unsigned below(std::size_t bound) { return static_cast<unsigned>(random_() % bound); }
  bool one_in(unsigned odds) { return below(odds) == 0; }
  template <class T>
  T pick(const std::vector<T>& options) {
    return options[below(options.size())];
  }

  std::string model(ModelShape shape = {});

  /// A condition on the current position of the traces, which are named by letters.
  std::string atom(const std::string& traces);
  /// An atom on one trace that divides by zero where the second condition holds.
  std::pair<std::string, std::string> faulting_atom(char trace);
  /// Any formula with at most this many temporal operators.
  std::string formula(const std::string& traces, unsigned operators);
  /// A formula of CTL about the state, with at most this many temporal operators.
  std::string branching_formula(unsigned operators);
  /// Mostly what users write: invariants, under premises that the copies agree.
  std::string safety_formula(const std::string& traces);

 private:
  struct Variable {
    std::string name;
    std::vector<std::string> values;
    bool is_input = false;

    bool is_boolean() const { return values[0] == "FALSE"; }
    bool is_number() const { return !is_boolean() && std::isalpha(values[0][0]) == 0; }
  };
  enum class Reads { State, Inputs, Next };

  std::string declare(const std::string& section);
  std::string term(const Variable& like, Reads reads);
  std::string odd_number(const std::string& name);
  std::string condition(Reads reads, unsigned depth);
  std::string right_side(const Variable& target, Reads reads, unsigned depth);
  std::string agreement(const std::string& traces);

  std::mt19937 random_;
  ModelShape shape_;
  std::vector<Variable> variables_;
};

/// An AIGER file with the outputs `o0` and `o1`, of which the first is also a bad state.
std::string random_circuit(RandomProblems& random, unsigned most_inputs, unsigned most_latches, unsigned constraints);

std::string universal_prefix(const std::string& traces);
std::string existential_prefix(const std::string& traces);

}  // namespace hypersafe::testing
