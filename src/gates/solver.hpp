#pragma once

#include <memory>
#include <optional>

#include "base/budget.hpp"
#include "gates/graph.hpp"

namespace hypersafe::gates {

/// CaDiCaL on a graph that may still grow. A gate is encoded when a question first reads it.
class Solver {
 public:
  enum class Answer { Yes, No, Undecided };

  Solver(const Graph& graph, const Budget& budget);
  ~Solver();

  void require(Literal literal);
  /// Lets `value` tell of a gate too.
  void watch(Literal literal) { encode(literal); }
  /// Whether the literal can be true. Throws Stopped.
  Answer solve(Literal goal, std::optional<int> most_conflicts = {});
  /// After Yes. Nothing if no question has read it.
  std::optional<bool> value(Literal leaf) const;
  /// After Yes. `inputs` has the leaves of each position, and one that no question has read is 0.
  Run run_of(std::span<const std::vector<Literal>> inputs) const;

 private:
  class Backend;

  int encode(Literal root);
  /// The condition and the two branches of the multiplexer that the gate negates, if it is one.
  std::optional<std::array<Literal, 3>> multiplexer_at(Literal gate) const;
  int known(Literal literal) const { return (literal & 1) != 0 ? -variables_[literal / 2] : variables_[literal / 2]; }
  void add_clause(std::initializer_list<int> literals);

  const Graph& graph_;
  const Budget& budget_;
  std::unique_ptr<Backend> backend_;
  /// By signal; 0 while it is not encoded.
  std::vector<int> variables_{1};
  int last_variable_ = 1;
};

}  // namespace hypersafe::gates
