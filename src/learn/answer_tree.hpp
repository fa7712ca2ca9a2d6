#pragma once

#include "learn/black_box.hpp"

namespace hypersafe::learn {

/// Words with their answers, as a prefix tree. A node's label is the last output of its word: for a Mealy machine each
/// prefix of an answered word has one, for the others only the word itself. A parent comes before its children.
class AnswerTree {
 public:
  using Node = std::uint32_t;
  static constexpr Node kRoot = 0;
  static constexpr Node kNone = UINT32_MAX;
  static constexpr Symbol kUnknown = UINT32_MAX;

  explicit AnswerTree(Kind kind) : is_mealy_(kind == Kind::Mealy), nodes_(1) {}

  Node size() const { return static_cast<Node>(nodes_.size()); }
  Symbol label(Node node) const { return node == kNone ? kUnknown : nodes_[node].label; }
  /// kNone has no children.
  Node child(Node node, Symbol input) const;
  Node after(Node node, WordView word) const;
  Word word_of(Node node) const;

  std::optional<Word> answer(WordView word) const;
  /// The labels along `word` from `node`, its own first.
  Word labels_along(Node node, WordView word) const;
  /// The nodes whose answers imply all others.
  std::vector<Node> answered() const;

  /// Gives false if an earlier answer says otherwise. Neither can then be trusted, so neither is kept.
  bool record(WordView word, WordView answer);

  /// A shortest word after which the two nodes are known to answer differently.
  std::optional<Word> separator(Node first, Node second) const;
  /// A shortest word whose known answer `hypothesis` gets wrong.
  std::optional<Word> counterexample(const Automaton& hypothesis) const;

 private:
  struct Entry {
    Node parent = kNone;
    Node first_child = kNone;
    Node next_sibling = kNone;
    Symbol input = 0;
    Symbol label = kUnknown;
  };

  Node grow(Node node, Symbol input);
  void forget(Node node);

  bool is_mealy_;
  std::vector<Entry> nodes_;
  mutable std::vector<std::pair<Node, Node>> pairs_;
};

}  // namespace hypersafe::learn
