#include "formats/smv/tree_builder.hpp"

#include <fmt/core.h>

#include "source/limits.hpp"

namespace hypersafe::smv {

NodeId graft(Tree& tree, Tree other) {
  const auto offset = static_cast<NodeId>(tree.size());
  for (Node& node : other) {
    for (NodeId& child : node.children) child += offset;
    tree.push_back(std::move(node));
  }
  return offset;
}

Node& TreeBuilder::combine(Kind kind, std::size_t first_operand, Span span) {
  if (tree.size() >= limits::kExpressionNodes) {
    throw Error(span, fmt::format("the file has more than the limit of {} operations", limits::kExpressionNodes));
  }
  Node node;
  node.kind = kind;
  node.span = span;
  node.children.assign(operands_.begin() + static_cast<std::ptrdiff_t>(first_operand), operands_.end());
  node.has_temporal = kind == Kind::Temporal || kind == Kind::Bounded;
  for (const NodeId child : node.children) node.has_temporal |= tree[child].has_temporal;
  operands_.resize(first_operand);
  operands_.push_back(static_cast<NodeId>(tree.size()));
  return tree.emplace_back(std::move(node));
}

Node& TreeBuilder::leaf(Kind kind) {
  Node& node = combine(kind, operands_.size(), scanner_.last());
  node.text = node.span.text();
  return node;
}

void TreeBuilder::literal(Type type, Value value) {
  Node& node = leaf(Kind::Literal);
  node.type = type;
  node.value = value;
}

NodeId TreeBuilder::pop() {
  const NodeId id = operands_.back();
  operands_.pop_back();
  return id;
}

void TreeBuilder::reduce() {
  const Pending pending = operators_.back();
  operators_.pop_back();
  const std::size_t first = operands_.size() - pending.operands;
  Span span = tree[operands_[first]].span.through(top().span);
  span.begin = std::min(span.begin, pending.token.begin);
  Node& node = combine(pending.op->kind, first, span);
  node.connective = pending.op->connective;
  node.text = pending.op->text;
}

void TreeBuilder::end_expression() {
  while (operators_.back().op != nullptr) reduce();
  operators_.pop_back();
}

void TreeBuilder::push_prefix(const Operator& op, std::size_t operands) {
  operators_.push_back({&op, operands, scanner_.last()});
}

void TreeBuilder::push_infix(const Operator& op, std::size_t operands) {
  for (const Operator* left = operators_.back().op; left != nullptr; left = operators_.back().op) {
    if (left->precedence < op.precedence) break;
    if (left->precedence == op.precedence && op.grouping == Operator::Grouping::Right) break;
    if (left->precedence == op.precedence && op.grouping == Operator::Grouping::None) {
      throw Error(scanner_.last(), fmt::format("'{}' cannot follow '{}' without parentheses", op.text, left->text));
    }
    reduce();
  }
  operators_.push_back({&op, operands, scanner_.last()});
}

bool TreeBuilder::take_prefix(std::span<const Operator> table) {
  const auto op = std::find_if(table.begin(), table.end(), [&](const Operator& o) { return scanner_.take(o.text); });
  if (op != table.end()) push_prefix(*op);
  return op != table.end();
}

bool TreeBuilder::take_infix(std::span<const Operator> table) {
  const auto op = std::find_if(table.begin(), table.end(), [&](const Operator& o) { return scanner_.take(o.text); });
  if (op != table.end()) push_infix(*op);
  return op != table.end();
}

Node& TreeBuilder::close(Kind kind) {
  const Group group = groups_.back();
  groups_.pop_back();
  return combine(kind, group.first_operand, group.start.through(scanner_.last()));
}

void TreeBuilder::close_parentheses() {
  top().span = groups_.back().start.through(scanner_.last());
  top().is_bracketed = true;
  groups_.pop_back();
}

}  // namespace hypersafe::smv
