#include "formats/smv/temporal.hpp"

#include <fmt/core.h>

#include <bit>

#include "hypersafe/source/limits.hpp"

namespace hypersafe::smv {
namespace {

constexpr std::size_t kDeepestKeptStructure = 32;

class FormulaLowering {
 public:
  explicit FormulaLowering(Lowering& lowering) : lowering_(lowering), tree_(lowering.tree()) {}

  Formula formula;

  /// Invariant: the recursion, and so the formula, is never deeper than the limit.
  std::uint32_t lower(NodeId id, const Scope& scope, std::size_t depth) {
    const Node& node = tree_[id];
    if (!node.has_temporal && (depth > kDeepestKeptStructure || !is_connective(node.kind))) return atom(id, scope);
    check_depth(node, depth);
    const auto operand = [&](std::size_t i) { return lower(node.children[i], scope, depth + 1); };
    if (const int trace = lowering_.selected_trace(node); trace != kNoTrace) {
      return lower(node.children[0], {scope.instance, trace}, depth + 1);
    }
    switch (node.kind) {
      case Kind::Not: return add(Connective::Not, {operand(0)}, node);
      case Kind::And:
      case Kind::Or: return junction(id, scope, depth);
      case Kind::Implies: return add(Connective::Implies, {operand(0), operand(1)}, node);
      case Kind::Iff:
      case Kind::Xnor:
      case Kind::Equal: return add(Connective::Iff, {operand(0), operand(1)}, node);
      case Kind::Xor:
      case Kind::NotEqual: return add(Connective::Not, {add(Connective::Iff, {operand(0), operand(1)}, node)}, node);
      case Kind::Ternary: {
        const std::uint32_t test = operand(0);
        const std::uint32_t then = add(Connective::Implies, {test, operand(1)}, node);
        return add(Connective::And, {then, add(Connective::Or, {test, operand(2)}, node)}, node);
      }
      case Kind::Call: return tree_[node.children[0]].text == "changed" ? changed(node, scope) : atom(id, scope);
      case Kind::Bounded: return window(node, scope, depth);
      case Kind::Temporal:
        return add(node.connective, node.children.size() == 1 ? Operands{operand(0)} : Operands{operand(0), operand(1)},
                   node);
      default: return atom(id, scope);
    }
  }

 private:
  using Operands = std::vector<std::uint32_t>;

  static bool is_connective(Kind kind) {
    return kind == Kind::Not || kind == Kind::And || kind == Kind::Or || kind == Kind::Implies;
  }

  static void check_depth(const Node& node, std::size_t depth) {
    if (depth <= limits::kTemporalNesting) return;
    throw Error(node.span,
                fmt::format("the formula nests deeper than the limit of {} levels", limits::kTemporalNesting));
  }

  std::uint32_t add(Connective connective, Operands operands, const Node& node) {
    return formula.add({connective, std::move(operands), kNoExpr, {}, node.span});
  }

  std::uint32_t atom(NodeId id, const Scope& scope) {
    lowering_.take_mentions();
    const ExprId value = lowering_.condition(id, scope);
    return formula.add({Connective::Atom, {}, value, lowering_.take_mentions(), tree_[id].span});
  }

  std::uint32_t junction(NodeId id, const Scope& scope, std::size_t depth) {
    const Kind kind = tree_[id].kind;
    Operands operands;
    for (std::vector<NodeId> pending{id}; !pending.empty();) {
      const NodeId next = pending.back();
      pending.pop_back();
      if (tree_[next].kind == kind) {
        pending.insert(pending.end(), tree_[next].children.rbegin(), tree_[next].children.rend());
      } else {
        operands.push_back(lower(next, scope, depth + 1));
      }
    }
    return add(kind == Kind::And ? Connective::And : Connective::Or, std::move(operands), tree_[id]);
  }

  std::uint32_t changed(const Node& node, const Scope& scope) {
    if (node.children.size() < 2) throw Error(node.span, "'changed' needs an argument");
    lowering_.take_mentions();
    std::vector<ExprId> values;
    for (const NodeId argument : std::span(node.children).subspan(1)) {
      const Term term = lowering_.term(argument, scope);
      if (term.is_set()) throw Error(tree_[argument].span, "'changed' needs a value, not a set");
      values.push_back(term.value);
    }
    return add_changed(lowering_.exprs(), formula, values, lowering_.take_mentions(), node.span);
  }

  /// G [2,3] p is X X (p & X p).
  std::uint32_t window(const Node& node, const Scope& scope, std::size_t depth) {
    const Value from = lowering_.constant(node.children[0], scope);
    const Value to = lowering_.constant(node.children[1], scope);
    if (from < 0 || to < from) throw Error(node.span, fmt::format("[{},{}] is not a window of steps", from, to));
    depth += 2 * static_cast<std::size_t>(std::min<Value>(to, INT32_MAX)) + 1;
    check_depth(node, depth);
    const bool every = node.connective == Connective::Always || node.connective == Connective::Historically;
    const Connective step = node.connective == Connective::Once           ? Connective::Yesterday
                            : node.connective == Connective::Historically ? Connective::WeakYesterday
                                                                          : Connective::Next;
    const std::uint32_t operand = lower(node.children[2], scope, depth);
    std::uint32_t whole = operand;
    for (Value i = to; i > 0; --i) {
      whole = add(step, {whole}, node);
      if (i > from) whole = add(every ? Connective::And : Connective::Or, {operand, whole}, node);
    }
    return whole;
  }

  Lowering& lowering_;
  const Tree& tree_;
};

}  // namespace

// A formula remembers only truth values, so the values are compared bit by bit.
std::uint32_t add_changed(Exprs& exprs, Formula& formula, std::span<const ExprId> values,
                          const std::vector<Mention>& mentions, const Span& span) {
  const auto add = [&](Connective connective, std::vector<std::uint32_t> operands) {
    return formula.add({connective, std::move(operands), kNoExpr, {}, span});
  };
  const auto atom = [&](ExprId truth) { return formula.add({Connective::Atom, {}, truth, mentions, span}); };
  std::vector<std::uint32_t> ways{add(Connective::WeakYesterday, {atom(kFalse)})};
  for (const ExprId value : values) {
    const Interval range = exprs[value].range;
    const ExprId code = exprs.make(Op::Subtract, value, exprs.constant(range.low));
    for (Value place = 0; place < static_cast<Value>(std::bit_width(range.width())); ++place) {
      const std::uint32_t bit =
          atom(exprs.make(Op::BitAnd, exprs.make(Op::ShiftRight, code, exprs.constant(place)), kTrue));
      ways.push_back(add(Connective::Not, {add(Connective::Iff, {bit, add(Connective::Yesterday, {bit})})}));
    }
  }
  return add(Connective::Or, std::move(ways));
}

Formula lower_formula(Lowering& lowering, NodeId root, const Scope& scope) {
  FormulaLowering walk(lowering);
  lowering.take_spec_comparisons();
  walk.lower(root, scope, 0);
  walk.formula.comparisons = lowering.take_spec_comparisons();
  return std::move(walk.formula);
}

}  // namespace hypersafe::smv
