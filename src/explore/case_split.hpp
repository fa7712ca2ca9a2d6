#pragma once

#include "explore/packing.hpp"
#include "problem/plan.hpp"

namespace hypersafe::explore {

/// A relation to solve, and what is read from each solution.
struct Clauses {
  /// By unknown.
  std::vector<std::optional<TotalAssignment>> assignments;
  std::vector<Total> constraints;
  std::vector<Packing> outputs;

  std::vector<ExprId*> places();
};

/// A long `case`, or a long list of guarded constraints, cut into short ones by halving the values that it tests.
struct CaseSplit {
  struct Node {
    /// Its values up to `pivot` belong to the first half. None at a leaf, whose first half is the number of its case.
    ExprId selector = kNoExpr;
    Value pivot = 0;
    /// The selector is an input, so that a state needs both halves.
    bool is_input = false;
    std::array<std::uint32_t, 2> halves{};
  };

  /// The root comes last.
  std::vector<Node> nodes;
  std::vector<Clauses> cases;

  std::uint32_t add(const Node& node) {
    nodes.push_back(node);
    return static_cast<std::uint32_t>(nodes.size() - 1);
  }
};

/// Adds the cases of `whole`, and gives the number of their node. A selector reads only `known` leaves, or is one of
/// the `inputs`. There is a single case where halving does not pay.
std::uint32_t add_cases(CaseSplit& split, Exprs& exprs, Clauses whole, std::vector<ExprId> known,
                        std::vector<ExprId> inputs);

}  // namespace hypersafe::explore
