#include "problem/equalities.hpp"

#include <map>

namespace hypersafe {
namespace {

/// By their places, the parts of a number that `Exprs::number_of` has built. Anything else is its own only part.
std::map<Value, ExprId> digits_of(const Exprs& exprs, ExprId number) {
  std::map<Value, ExprId> digits;
  for (std::vector<ExprId> pending{number}; !pending.empty();) {
    const ExprId id = pending.back();
    pending.pop_back();
    const Expr node = exprs[id];
    if (node.op == Op::BitOr) {
      pending.insert(pending.end(), {node.args[0], node.args[1]});
      continue;
    }
    const bool is_shifted = node.op == Op::ShiftLeft && exprs[node.args[1]].op == Op::Constant;
    const ExprId digit = is_shifted ? node.args[0] : id;
    const Value place = is_shifted ? exprs[node.args[1]].range.low & 63 : 0;
    if (!exprs[digit].is_boolean() || !digits.emplace(place, digit).second) return {{0, number}};
  }
  return digits;
}

std::optional<std::array<ExprId, 2>> sides_of(Exprs& exprs, ExprId conjunct) {
  const Expr node = exprs[conjunct];
  if (node.op == Op::Equal) return std::array{node.args[0], node.args[1]};
  if (node.op != Op::Or || exprs[node.args[0]].op != Op::And) return {};
  const auto [left, right, unused] = exprs[node.args[0]].args;
  const ExprId neither = exprs.both(exprs.negate(left), exprs.negate(right));
  return node.args[1] == neither ? std::optional(std::array{left, right}) : std::nullopt;
}

}  // namespace

std::vector<Equality> equalities_in(Exprs& exprs, ExprId conjunct) {
  const std::optional<std::array<ExprId, 2>> sides = sides_of(exprs, conjunct);
  if (!sides) return {};
  const std::map<Value, ExprId> left = digits_of(exprs, (*sides)[0]);
  const std::map<Value, ExprId> right = digits_of(exprs, (*sides)[1]);
  if (left.size() != right.size()) return {};
  std::vector<Equality> equalities;
  for (const auto& [place, digit] : left) {
    if (!right.contains(place)) return {};
    const Expr a = exprs[digit];
    const Expr b = exprs[right.at(place)];
    if ((a.op != Op::State && a.op != Op::Input) || a.op != b.op || a.variable() != b.variable()) return {};
    equalities.push_back({a.variable(), std::min(a.trace(), b.trace()), std::max(a.trace(), b.trace())});
  }
  return equalities;
}

}  // namespace hypersafe
