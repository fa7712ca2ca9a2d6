#include "model/expr.hpp"

#include <fmt/core.h>

#include <boost/sort/spreadsort/integer_sort.hpp>
#include <unordered_set>

#include "base/interner.hpp"
#include "source/error.hpp"
#include "source/limits.hpp"

namespace hypersafe {

Exprs::Exprs() : slots_(1024, kNoExpr) {
  constant(0);
  constant(1);
}

std::size_t Exprs::slot_of(const Expr& node) const {
  const std::array<Value, 4> key{(Value{node.args[0]} << 8) | static_cast<Value>(node.op),
                                 static_cast<Value>((std::uint64_t{node.args[1]} << 32) | node.args[2]), node.range.low,
                                 node.range.high};
  const std::size_t mask = slots_.size() - 1;
  for (std::size_t i = (hash_of<Value>(key) >> 32) & mask;; i = (i + 1) & mask) {
    if (slots_[i] == kNoExpr) return i;
    const Expr& other = nodes_[slots_[i]];
    if (other.op == node.op && other.args == node.args && other.range == node.range) return i;
  }
}

ExprId Exprs::intern(const Expr& node) {
  constexpr std::uint32_t kLookupsPerCheck = 2048;
  if (budget_ != nullptr && ++lookups_ % kLookupsPerCheck == 0) {
    budget_->check();
    if (nodes_.size() + kLookupsPerCheck >= nodes_.capacity()) budget_->reserve(nodes_.size() * sizeof(Expr));
  }
  if (nodes_.size() * 2 > slots_.size()) {
    if (budget_ != nullptr) budget_->reserve(slots_.size() * 4 * sizeof(ExprId));
    slots_.assign(slots_.size() * 4, kNoExpr);
    for (ExprId id = 0; id < nodes_.size(); ++id) slots_[slot_of(nodes_[id])] = id;
  }
  ExprId& slot = slots_[slot_of(node)];
  if (slot == kNoExpr) {
    if (nodes_.size() >= limits::kExpressionNodes) {
      throw Error(fmt::format("the input expands to more than the limit of {} operations", limits::kExpressionNodes));
    }
    slot = static_cast<ExprId>(nodes_.size());
    nodes_.push_back(node);
  }
  return slot;
}

ExprId Exprs::constant(Value value) { return intern({Op::Constant, 0, {}, {value, value}}); }

ExprId Exprs::fault(std::uint32_t site) { return intern({Op::Fault, Expr::kFault, {site, 0, 0}, {0, 0}}); }

ExprId Exprs::variable(Op op, VarId variable, Interval range, unsigned trace) {
  const Expr::Reads kind = op == Op::State ? Expr::kState : op == Op::Input ? Expr::kInput : Expr::kNext;
  return intern({op, kind, {variable, trace, 0}, range});
}

ExprId Exprs::make(Op op, ExprId a, ExprId b, ExprId c) {
  // `x / 12 = 1` is just `x / 12` while x is below 24. Once a term with a wider range stands for x, that is no Boolean
  // any more, and the rules for conditions would not hold of it.
  if (op == Op::Not || op == Op::Ite || op == Op::And || op == Op::Or) a = as_condition(a);
  if (op == Op::And || op == Op::Or) b = as_condition(b);
  if (is_commutative(op) && a < b) std::swap(a, b);
  if (const ExprId simpler = simplify(op, a, b, c); simpler != kNoExpr) return simpler;
  Expr node{op, static_cast<std::uint8_t>(nodes_[a].reads | nodes_[b].reads | nodes_[c].reads), {a, b, c}, {}};
  if (op == Op::Ite && (nodes_[b].op == Op::Fault || nodes_[c].op == Op::Fault)) {
    node.range = nodes_[nodes_[b].op == Op::Fault ? c : b].range;
  } else if (op == Op::Lookup) {
    node.range = tables_[nodes_[b].range.low].range;
  } else {
    node.range = bound(op, nodes_[a].range, nodes_[b].range, nodes_[c].range);
  }
  return node.range.is_point() && !node.may_fault() ? constant(node.range.low) : intern(node);
}

// No rule here adds or removes a fault.
ExprId Exprs::simplify(Op op, ExprId a, ExprId b, ExprId c) {
  const Expr left = nodes_[a];
  const Expr right = nodes_[b];
  const bool identical = a == b && !left.may_fault();
  const bool non_negative = left.range.low >= 0 && right.range.low >= 0;
  switch (op) {
    case Op::Not: return left.op == Op::Not ? left.args[0] : kNoExpr;
    case Op::Ite: return simplify_ite(a, b, c);
    case Op::And:
    case Op::Or: return simplify_junction(op, a, b);
    case Op::Equal:
      if (b <= kTrue && left.is_boolean()) return b == kTrue ? a : negate(a);
      return identical ? kTrue : kNoExpr;
    case Op::Lookup: return left.op == Op::Constant ? constant(look_up(table(b), left.range.low)) : kNoExpr;
    case Op::Less: return identical ? kFalse : kNoExpr;
    case Op::Multiply: return b == kTrue ? a : kNoExpr;
    case Op::Add:
    case Op::Subtract:
    case Op::BitOr:
    case Op::BitXor:
    case Op::ShiftLeft:
    case Op::ShiftRight: return b == kFalse ? a : kNoExpr;
    case Op::DivideUnsigned: return non_negative ? make(Op::Divide, a, b) : kNoExpr;
    case Op::ModuloUnsigned: return non_negative ? make(Op::Modulo, a, b) : kNoExpr;
    case Op::ShiftRightUnsigned: return non_negative ? make(Op::ShiftRight, a, b) : kNoExpr;
    default: return kNoExpr;
  }
}

ExprId Exprs::simplify_ite(ExprId condition, ExprId then, ExprId otherwise) {
  const Expr test = nodes_[condition];
  if (condition <= kTrue) return condition == kTrue ? then : otherwise;
  if (then == otherwise && !test.may_fault()) return then;
  if (test.op == Op::Not) return ite(test.args[0], otherwise, then);
  if (nodes_[then].is_boolean() && nodes_[otherwise].is_boolean()) {
    if (then <= kTrue) return then == kTrue ? either(condition, otherwise) : both(negate(condition), otherwise);
    if (otherwise <= kTrue) return otherwise == kTrue ? either(negate(condition), then) : both(condition, then);
  }
  return kNoExpr;
}

ExprId Exprs::simplify_junction(Op op, ExprId a, ExprId b) {
  const ExprId neutral = op == Op::And ? kTrue : kFalse;
  const ExprId decisive = op == Op::And ? kFalse : kTrue;
  if (a == neutral) return b;
  if (a == decisive || b == neutral || a == b) return a;
  const auto negates = [&](ExprId x, ExprId y) { return nodes_[x].op == Op::Not && nodes_[x].args[0] == y; };
  return !nodes_[a].may_fault() && (negates(a, b) || negates(b, a)) ? decisive : kNoExpr;
}

ExprId Exprs::between(ExprId value, ExprId low, ExprId high) {
  if (low == high) return equal(value, low);
  const ExprId above = at_most(low, value);
  return both(above, at_most(value, high));
}

ExprId Exprs::number_of(std::span<const ExprId> bits) {
  ExprId number = kFalse;
  for (std::size_t i = 0; i < bits.size(); ++i)
    number = make(Op::BitOr, make(Op::ShiftLeft, bits[i], constant(static_cast<Value>(i))), number);
  return number;
}

ExprId Exprs::add_table(std::vector<Value> values) {
  const auto [low, high] = std::minmax_element(values.begin(), values.end());
  const Interval range{*low, *high};
  tables_.push_back({std::move(values), range});
  return constant(static_cast<Value>(tables_.size() - 1));
}

std::vector<ExprId> Exprs::below(std::span<const ExprId> roots, const std::function<bool(ExprId)>& is_cut) const {
  visited_in_.resize(nodes_.size());
  ++walk_;
  std::vector<ExprId> found;
  const auto visit = [&](ExprId id) {
    if (std::exchange(visited_in_[id], walk_) != walk_) found.push_back(id);
  };
  for (const ExprId root : roots) visit(root);
  for (std::size_t i = 0; i < found.size(); ++i) {
    if (is_cut && is_cut(found[i])) continue;
    const Expr node = nodes_[found[i]];
    for (const ExprId operand : node.operands()) visit(operand);
  }
  boost::sort::spreadsort::integer_sort(found.begin(), found.end());
  return found;
}

std::vector<ExprId> Exprs::leaves(std::span<const ExprId> roots) const {
  std::vector<ExprId> found = below(roots);
  std::erase_if(found, [&](ExprId id) { return !is_variable(nodes_[id].op); });
  return found;
}

std::vector<ExprId> Exprs::conjuncts(ExprId root) {
  std::vector<ExprId> found;
  std::unordered_set<ExprId> seen{kTrue};
  for (std::vector<ExprId> pending{root}; !pending.empty();) {
    const ExprId id = pending.back();
    pending.pop_back();
    if (!seen.insert(id).second) continue;
    const Expr node = nodes_[id];
    if (node.op == Op::And) {
      pending.insert(pending.end(), {node.args[1], node.args[0]});
    } else if (node.op == Op::Not && nodes_[node.args[0]].op == Op::Or) {
      const Expr inner = nodes_[node.args[0]];
      pending.insert(pending.end(), {negate(inner.args[1]), negate(inner.args[0])});
    } else {
      found.push_back(id);
    }
  }
  return found;
}

std::vector<ExprId> Exprs::substitute(std::span<const ExprId> roots, const std::function<ExprId(ExprId)>& replacement) {
  // It is out of reach meanwhile, in case a replacement substitutes too.
  std::vector<ExprId> rebuilt = std::move(rebuilt_);
  rebuilt.resize(nodes_.size());
  const auto is_replaced = [&](ExprId id) { return (rebuilt[id] = replacement(id)) != kNoExpr; };
  for (const ExprId id : below(roots, is_replaced)) {
    if (rebuilt[id] != kNoExpr) continue;
    const Expr node = nodes_[id];
    std::array<ExprId, 3> args = node.args;
    for (int i = 0; i < arity(node.op); ++i) args[i] = rebuilt[args[i]];
    rebuilt[id] = args == node.args ? id : make(node.op, args[0], args[1], args[2]);
  }
  std::vector<ExprId> results;
  results.reserve(roots.size());
  for (const ExprId root : roots) results.push_back(rebuilt[root]);
  rebuilt_ = std::move(rebuilt);
  return results;
}

void Exprs::substitute_in(std::span<ExprId* const> places, const std::function<ExprId(ExprId)>& replacement) {
  std::vector<ExprId> roots;
  roots.reserve(places.size());
  for (const ExprId* place : places) roots.push_back(*place);
  roots = substitute(roots, replacement);
  for (std::size_t i = 0; i < places.size(); ++i) *places[i] = roots[i];
}

std::vector<ExprId> Exprs::on_trace(std::span<const ExprId> roots, unsigned trace) {
  return substitute(roots, [&](ExprId id) {
    const Expr node = nodes_[id];
    return is_variable(node.op) ? variable(node.op, node.variable(), node.range, trace) : kNoExpr;
  });
}

}  // namespace hypersafe
