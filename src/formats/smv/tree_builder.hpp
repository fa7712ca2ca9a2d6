#pragma once

#include <span>

#include "formats/scanner.hpp"
#include "formats/smv/syntax.hpp"

namespace hypersafe::smv {

struct Operator {
  enum class Grouping { Left, Right, None };

  std::string_view text;
  Kind kind;
  int precedence;  ///< higher binds tighter
  Grouping grouping = Grouping::Left;
  Connective connective = Connective::Atom;
};

/// Turns the flat run of operands and operators that a grammar finds into a tree, by the operators' precedence.
/// A dialect is thus a table, and a long chain of operators needs no recursion.
class TreeBuilder {
 public:
  explicit TreeBuilder(Scanner& scanner) : scanner_(scanner) {}

  Tree tree;

  /// Pushes a node for the last token.
  Node& leaf(Kind kind);
  void literal(Type type, Value value);
  void push(NodeId id) { operands_.push_back(id); }
  NodeId pop();
  Node& top() { return tree[operands_.back()]; }

  void begin_expression() { operators_.push_back({nullptr, 0, {}}); }
  void end_expression();
  /// Each takes the first operator of `table` that is next in the input.
  bool take_prefix(std::span<const Operator> table);
  bool take_infix(std::span<const Operator> table);
  /// For the last token. `operands` is more than usual where some stand inside the operator, as in `? :`.
  void push_prefix(const Operator& op, std::size_t operands = 1);
  void push_infix(const Operator& op, std::size_t operands = 2);

  /// Starts a construct at the last token, or at the operand on top, which becomes its first child.
  void open() { groups_.push_back({operands_.size(), scanner_.last()}); }
  void open_postfix() { groups_.push_back({operands_.size() - 1, top().span}); }
  /// Makes one node of the operands pushed since, up to the last token.
  Node& close(Kind kind);
  void close_parentheses();

 private:
  struct Pending {
    const Operator* op;
    std::size_t operands;
    Span token;
  };
  struct Group {
    std::size_t first_operand;
    Span start;
  };

  void reduce();
  Node& combine(Kind kind, std::size_t first_operand, Span span);

  Scanner& scanner_;
  std::vector<NodeId> operands_;
  std::vector<Pending> operators_;
  std::vector<Group> groups_;
};

}  // namespace hypersafe::smv
