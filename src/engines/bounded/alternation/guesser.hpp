#pragma once

#include <random>

#include "engines/bounded/alternation/looping_circuit.hpp"
#include "gates/solver.hpp"

namespace hypersafe::engines {

/// Guesses fair lassos of one shape for the outer side, and learns which of them the inner side answers. It leaves out
/// the lassos that also have half the stem, or a shorter period.
class LassoGuesser {
 public:
  LassoGuesser(const LoopingCircuit& outer, LassoShape shape, const Budget& budget);

  /// Nothing once every lasso of the shape is ruled out, or too much has been learned to hold.
  std::optional<gates::Run> guess();
  /// Rules out all guesses that the inner side answers by the same choices, or by copying the same outer choices.
  void learn(const LoopingCircuit& both, const InputLinks& links, const gates::Run& guess, const gates::Run& answer);
  void rule_out(const gates::Run& guess);

 private:
  LassoShape shape_;
  gates::Graph graph_;
  gates::Solver solver_;
  /// These are by position.
  std::vector<std::vector<gates::Literal>> inputs_;
  /// Its seed is fixed, so that every run makes the same guesses.
  std::mt19937_64 random_;
};

}  // namespace hypersafe::engines
