#pragma once

#include "model/evaluator.hpp"
#include "spec/read.hpp"
#include "witness/witness.hpp"

/// A deliberately naive checker. It shares nothing with the engine but the plain evaluator.
namespace hypersafe::testing {

/// A model's reachable graph, found by judging every pair of valuations.
struct NaiveGraph {
  struct Step {
    Valuation now;
    std::size_t target;
  };

  NaiveGraph(const Context& context, const Model& model, bool stutter);

  std::vector<Valuation> states;  ///< with all inputs at their least values
  std::vector<std::size_t> initial;
  std::vector<std::vector<Step>> steps;
  std::vector<bool> faults;
  std::size_t diameter = 0;
  bool has_dead_end = false;
  /// The fewest positions of a path whose last step faults; 0 for a fault in an initial state.
  std::optional<std::size_t> fault_length;
};

struct NaiveAnswer {
  /// Some traces refute a `forall` formula, or satisfy an `exists` formula.
  bool has_witness = false;
  /// The shortest prefix of such traces, if the goal is premises and a finite rest.
  std::optional<std::size_t> length;
  /// The same, were a prefix to count even if it cannot go on.
  std::optional<std::size_t> length_of_any_prefix;
  /// For any goal: the shortest prefix of such traces that leaves nothing owed but assumptions.
  std::optional<std::size_t> settled_length;
  bool has_traces = false;
};

/// For a formula without alternation, over a graph per trace. A path into a fault counts as going on.
NaiveAnswer check_naively(const Context& context, const Problem& problem, const std::vector<const NaiveGraph*>& graphs);

/// Calls `visit` for each fair lasso of the problem's first model that has up to `most` steps.
void for_each_lasso(const Context& context, const Problem& problem, const NaiveGraph& graph, std::size_t most,
                    const std::function<void(const Witness&)>& visit);

}  // namespace hypersafe::testing
