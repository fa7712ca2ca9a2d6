#pragma once

#include <unordered_map>

#include "model/expr.hpp"

namespace hypersafe::explore {

/// Rewrites expressions over Boolean leaves, free of faults, into Not, And, Or, Equal and Ite on Booleans.
class BitBlaster {
 public:
  explicit BitBlaster(Exprs& exprs) : exprs_(exprs) {}

  /// A bit of the value in two's complement; bit 0 of a Boolean is its truth.
  ExprId bit(ExprId root, unsigned index = 0);

 private:
  /// The lowest first. The last is the sign, and stands for all higher bits too.
  using Bits = std::vector<ExprId>;

  Bits blast(const Expr& node, ExprId id);
  Bits select(ExprId condition, const Bits& then, const Bits& otherwise);
  Bits add(const Bits& a, const Bits& b, std::size_t width, bool subtracts = false);
  Bits multiply(const Bits& a, const Bits& b, std::size_t width);
  Bits divide(Op op, Bits a, Bits b);
  Bits shift(Op op, Bits value, const Bits& amount, std::size_t width);
  Bits look_up(std::span<const Value> table, const Bits& index);
  ExprId equal(const Bits& a, const Bits& b);
  ExprId less(const Bits& a, const Bits& b);
  ExprId differ(ExprId a, ExprId b) { return exprs_.negate(exprs_.equal(a, b)); }

  Exprs& exprs_;
  std::unordered_map<ExprId, Bits> blasted_;
};

}  // namespace hypersafe::explore
