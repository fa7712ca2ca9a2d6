#pragma once

#include <optional>

#include "gates/invariant.hpp"

namespace hypersafe::gates {

/// Guesses about the states of a model's circuit after position 0, which states that are met refute. At first every
/// latch is guessed to be constant. Then the latches fall into classes of those that have always agreed, or always
/// differed; the two copies of a register that no secret has reached stay in one class.
class Guesses {
 public:
  explicit Guesses(std::size_t latches);

  /// What is left. A refuted lemma is kOne, so the others keep their places.
  const Invariant& invariant() const { return invariant_; }
  /// The registers, by index, that a lemma that is left equates under some condition.
  std::vector<std::size_t> conditionally_equal() const;

  /// For the gates of new lemmas.
  Aig& logic() { return invariant_.logic; }
  /// `equated` is the register that it equates under a condition, if any.
  void add_lemma(Literal lemma, std::optional<std::size_t> equated);

  /// The runs whose state meets all lemmas.
  Lanes meet_lemmas(std::span<const Lanes> state);
  /// As `refute`, for reachable states. The first of them says which constants are guessed.
  void observe(std::span<const Lanes> state, Lanes runs);
  /// Drops or splits what the state of any of these runs refutes.
  void refute(std::span<const Lanes> state, Lanes runs);
  /// By their index among the merges and then the lemmas.
  void drop(std::size_t guess);

 private:
  void evaluate(std::span<const Lanes> state);

  Invariant invariant_;
  /// By lemma.
  std::vector<std::optional<std::size_t>> equated_;
  bool has_seen_state_ = false;
  std::vector<Lanes> values_;
};

}  // namespace hypersafe::gates
