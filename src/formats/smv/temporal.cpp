#include "formats/smv/temporal.hpp"

#include <fmt/core.h>

#include <bit>

#include "source/limits.hpp"

namespace hypersafe::smv {
namespace {

constexpr std::size_t kDeepestKeptStructure = 32;

class FormulaLowering {
 public:
  FormulaLowering(Lowering& lowering, bool is_ctl) : lowering_(lowering), tree_(lowering.tree()), is_ctl_(is_ctl) {}

  Formula formula;

  /// Invariant: the recursion, and so the formula, is never deeper than the limit.
  std::uint32_t lower(NodeId id, const Scope& scope, std::size_t depth) {
    const Node& node = tree_[id];
    const bool is_pair = is_ctl_ && depth == 0 && node.kind == Kind::Array && node.children.size() == 2;
    const std::optional<Closure> closure = lowering_.unfold(id, scope);
    const bool is_part = closure && node.kind != Kind::Index;
    const bool has_structure = is_part || is_connective(node.kind) || is_junction_over_indices(node);
    if (!is_pair && (depth > kDeepestKeptStructure || !has_structure) && !lowering_.is_temporal(id, scope))
      return atom(id, scope);
    check_depth(node, depth);
    const auto operand = [&](std::size_t i) { return lower(node.children[i], scope, depth + 1); };
    if (closure) {
      lowering_.count_round(node.span);
      const std::uint32_t body = lower(closure->id, closure->scope, depth + 1);
      if (is_part && scope.find(node.text) == nullptr) formula.nodes[body].span = node.span;
      return body;
    }
    if (is_junction_over_indices(node)) {
      Operands operands;
      lowering_.for_each_binding(
          node, scope, [&](const Scope& inner) { operands.push_back(lower(node.children.back(), inner, depth + 1)); });
      const bool is_forall = tree_[node.children[0]].text == "forall";
      if (operands.empty()) return formula.add({Connective::Atom, {}, is_forall ? kTrue : kFalse, {}, node.span});
      return add(is_forall ? Connective::And : Connective::Or, std::move(operands), node);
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
      case Kind::Array: return is_pair ? add(Connective::And, {operand(0), operand(1)}, node) : atom(id, scope);
      case Kind::Bounded:
      case Kind::Temporal: return temporal(node, scope, depth);
      default: return atom(id, scope);
    }
  }

 private:
  using Operands = std::vector<std::uint32_t>;

  static bool is_connective(Kind kind) {
    return kind == Kind::Not || kind == Kind::And || kind == Kind::Or || kind == Kind::Implies;
  }

  bool is_junction_over_indices(const Node& node) const {
    return node.kind == Kind::Quantified && tree_[node.children[0]].kind == Kind::Name &&
           (tree_[node.children[0]].text == "forall" || tree_[node.children[0]].text == "exists");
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

  void refuse_other_logic(const Node& node, Paths paths) const {
    if (is_ctl_ == (paths != Paths::Linear)) return;
    const std::string_view name = node.text;
    if (!is_ctl_) {
      const std::string linear = name.size() == 1 ? "p U q" : std::string(name.substr(name.size() - 1));
      throw Error(node.span, fmt::format("'{}' is an operator of CTL, not of LTL; write SPEC for LTLSPEC, or use {}",
                                         name, linear));
    }
    const std::string branching = name == "U"                      ? "write A [p U q] or E [p U q], or "
                                  : name.find_first_of("XFG") == 0 ? fmt::format("write A{0} or E{0}, or ", name)
                                                                   : "";
    throw Error(node.span, fmt::format("'{}' is an operator of LTL, not of CTL; {}use LTLSPEC", name, branching));
  }

  std::uint32_t temporal(const Node& node, const Scope& scope, std::size_t depth) {
    const Paths paths = node.text[0] == 'A' ? Paths::All : node.text[0] == 'E' ? Paths::Some : Paths::Linear;
    refuse_other_logic(node, paths);
    std::vector<NodeId> children = node.children;
    std::optional<Interval> window;
    const bool is_endless = node.kind == Kind::Bounded && tree_[children.end()[-2]].text == kEndless;
    if (node.kind == Kind::Bounded) {
      const Value low = lowering_.constant(children.end()[-3], scope);
      window = {low, is_endless ? low : lowering_.constant(children.end()[-2], scope)};
      if (window->low < 0 || window->high < window->low)
        throw Error(node.span, fmt::format("{} to {} is not a window of steps", window->low, window->high));
      children.erase(children.end() - 3, children.end() - 1);
    }
    const std::uint64_t steps = window && !is_ctl_ ? static_cast<std::uint64_t>(window->high) : 0;
    if (steps > limits::kWindowSteps - window_steps_)
      throw Error(node.span, fmt::format("windows reach further than the limit of {} steps", limits::kWindowSteps));
    window_steps_ += steps;
    Operands operands;
    for (const NodeId child : children) operands.push_back(lower(child, scope, depth + 1));
    window_steps_ -= steps;
    if (window && !is_ctl_) return unrolled(node, operands, *window, is_endless);
    return formula.add({node.connective, std::move(operands), kNoExpr, {}, node.span, paths, window});
  }

  /// G [2,3] p is X X (p & X p), p U [1,2] q is p & X (q | p & X q), and G [2,+oo) p is X X G p.
  std::uint32_t unrolled(const Node& node, const Operands& operands, Interval window, bool is_endless) {
    const bool every = node.connective == Connective::Always || node.connective == Connective::Historically;
    const bool is_past = node.connective >= Connective::Yesterday;
    const Connective step = !is_past ? Connective::Next : every ? Connective::WeakYesterday : Connective::Yesterday;
    std::uint32_t whole = is_endless ? add(node.connective, operands, node) : operands.back();
    for (Value i = window.high; i > 0; --i) {
      whole = add(step, {whole}, node);
      if (operands.size() == 2) whole = add(Connective::And, {operands[0], whole}, node);
      if (i > window.low) whole = add(every ? Connective::And : Connective::Or, {operands.back(), whole}, node);
    }
    return whole;
  }

  Lowering& lowering_;
  const Tree& tree_;
  bool is_ctl_;
  /// Of the windows round the node that is being lowered.
  std::size_t window_steps_ = 0;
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

Formula lower_formula(Lowering& lowering, NodeId root, const Scope& scope, bool is_ctl) {
  FormulaLowering walk(lowering, is_ctl);
  lowering.take_spec_comparisons();
  walk.lower(root, scope, 0);
  walk.formula.comparisons = lowering.take_spec_comparisons();
  return std::move(walk.formula);
}

}  // namespace hypersafe::smv
