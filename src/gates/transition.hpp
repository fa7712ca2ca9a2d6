#pragma once

#include "gates/graph.hpp"

namespace hypersafe::gates {

/// The step of a model's circuit, to be laid out in graphs.
///
/// An input that every move must give one value, as a reset at the start or an assumed opcode, is replaced by that
/// value. So all of a step but `is_move` and `bad` is right only where `is_move` holds.
class Transition {
 public:
  struct Step {
    Literal is_move = kOne;
    Literal bad = kZero;
    std::vector<Literal> next;
    Image image;
  };

  explicit Transition(const Aig& aig);

  const Aig& aig() const { return aig_; }
  /// `inputs` are leaves.
  Step add_to(Graph& graph, std::span<const Literal> inputs, std::span<const Literal> state) const;

 private:
  Literal is_move() const { return aig_.latches[kFailedLatch] ^ 1; }
  /// Puts the forced values into `inputs`, and returns that the leaves have them.
  Literal force(Graph& graph, std::vector<Literal>& inputs, std::span<const Literal> state) const;

  const Aig& aig_;
  std::vector<std::uint32_t> gates_of_move_;
  /// Else a bad state may have no move, and nothing is forced.
  bool bad_needs_move_ = false;
};

}  // namespace hypersafe::gates
