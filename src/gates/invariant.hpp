#pragma once

#include "gates/aig.hpp"

namespace hypersafe::gates {

/// A set of states of a model's circuit: the start, every state that has failed, and those that have started and meet
/// all merges and lemmas. It is a proof if no step leaves it and no bad state lies in it.
struct Invariant {
  /// Its inputs stand for the latches of the circuit, and all literals here are its own.
  Aig logic;
  /// By latch, what it equals: a constant, a latch before it, or itself.
  std::vector<Literal> merges;
  std::vector<Literal> lemmas;

  /// It has no merge and no lemma.
  static Invariant of_all_states(std::size_t latches);

  /// What a latch equals at the end of its chain of merges.
  Literal root_of(std::size_t latch) const;
  /// Whether the merges make its two copies equal.
  bool equates(const Register& signal) const;
  /// Adds the test for the set to a circuit that has the latches from `first_latch` on.
  Literal add_to(Aig& circuit, std::size_t first_latch) const;
};

}  // namespace hypersafe::gates
