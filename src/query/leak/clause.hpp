#pragma once

#include "formats/smv/syntax.hpp"

namespace hypersafe::query {

/// A piece of a spec that the program writes: a node of the syntax tree, and the text that shows it. Tree and text come
/// from the same clause, so the text is never parsed, and a user's words cannot reach out of their place in it.
struct Clause {
  smv::Node node;
  /// The text is `before`, the operands with `between` them, and `after`.
  std::string before;
  std::string between;
  std::string after;
  std::vector<Clause> operands;
  /// If set, the clause stands for this node of the tree, which was parsed from the user's text.
  smv::NodeId quoted = smv::kNoNode;

  static Clause quote(const smv::Tree& tree, smv::NodeId id);
  /// The word must outlive the tree.
  static Clause name(std::string_view word);
  static Clause negation(Clause operand);
  /// Gives the operand itself if there is only one.
  static Clause infix(smv::Kind kind, std::string between, std::vector<Clause> operands);
  /// `word` is X, G, Y, O or H.
  static Clause temporal(std::string_view word, Clause operand);
  /// `G [first,last] operand`
  static Clause always_within(std::size_t first, std::size_t last, Clause operand);
  /// `same(values)[first, second]`
  static Clause same(std::vector<Clause> values, std::string_view first, std::string_view second);

  Clause bracketed() &&;
  /// `clause[trace]`
  Clause on(std::string_view trace) &&;
};

/// Appends the clause to `text`, and its nodes to the tree. Their spans count in `text`, and have no file yet.
smv::NodeId write_clause(const Clause& clause, smv::Tree& tree, std::string& text);

}  // namespace hypersafe::query
