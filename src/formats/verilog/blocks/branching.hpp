#pragma once

#include "formats/block_state.hpp"
#include "formats/verilog/graph/graph.hpp"
#include "formats/verilog/slang/tree.hpp"

namespace hypersafe::verilog {

/// The branches of an `if` or a `case` that can run, and the logic that chooses between what they assign.
class Branching {
 public:
  using Outcome = BlockState<Graph>::Outcome;

  struct Branch {
    /// It is null for a missing `else` or `default`.
    const Statement* body = nullptr;
    Node matches = kNoNode;
    /// It matches, and no earlier branch does.
    Node is_first = kNoNode;
    /// It is `is_first`, or x where a simulator and synthesis differ.
    Node runs = kNoNode;
    /// This is 1 wherever what the branch assigns is used.
    Node fact = kNoNode;
  };

  /// An `if` has kNoNode as its selector.
  Branching(Graph& graph, const Statement& statement, Node selector);

  /// Adds the next arm; a label that is no plain value is kNoNode. Gives false if no later arm can run.
  bool add(const Statement& body, Node matches, std::span<const Node> labels);
  /// Adds the `else` or `default`, unless the arms cover all cases.
  void finish();

  const std::vector<Branch>& branches() const { return branches_; }
  /// The value after the statement, given the value before it and what some of the branches assign.
  Node combine(std::span<const Outcome> outcomes, Node old) const;

 private:
  /// The bits that a constant label fixes, their values, and its branch.
  struct Cube {
    std::uint64_t mask = 0;
    std::uint64_t value = 0;
    std::size_t branch = 0;
  };

  std::optional<Cube> cube_of(Node label) const;
  bool are_labels_exclusive() const;
  void fill_table();
  Node from_table(std::span<const Outcome> outcomes, Node old) const;
  Node first_match(std::span<const Outcome> outcomes, Node old) const;
  Node disagreement(std::span<const Outcome> outcomes, Node old, Node first) const;

  Graph& graph_;
  const Statement& statement_;
  Node selector_;
  Node any_matches_;
  std::vector<Branch> branches_;
  /// The last branch is the `else` or the `default`.
  bool has_rest_ = false;
  /// All labels are constants, and the selector has no x or z.
  bool has_only_cubes_;
  bool may_overlap_ = false;
  std::vector<Cube> cubes_;
  /// If the selector has few values, this has the branch for each of them, from the least on.
  std::vector<std::size_t> table_;
};

}  // namespace hypersafe::verilog
