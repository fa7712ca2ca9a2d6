#pragma once

#include "engines/bounded/alternation/looping_circuit.hpp"
#include "engines/common/gate_solver.hpp"

namespace hypersafe::engines {

/// Looks for a fair run of the inner side beside a guess. It tries short ones first, and then asks ABC about all.
class GuessAnswerer {
 public:
  GuessAnswerer(const LoopingCircuit& both, const InputLinks& links, const Budget& budget)
      : both_(both), links_(links), budget_(budget) {}

  /// A Run is an answer, as inputs of the circuit of both sides. A Proof says that there is none of any length.
  GateAnswer answer(LassoShape shape, const gates::Run& guess);

 private:
  std::optional<GateAnswer> search_briefly(LassoShape shape, const gates::Run& guess) const;
  /// The circuit of both sides, with a ring of latches that feeds it the guess.
  gates::Aig fed_with(LassoShape shape, const gates::Run& guess) const;

  const LoopingCircuit& both_;
  const InputLinks& links_;
  const Budget& budget_;
  /// ABC gets so many seconds for a guess, and twice as many after each that it could not decide.
  double patience_ = 1;
};

}  // namespace hypersafe::engines
