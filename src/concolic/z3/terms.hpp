#pragma once

#include <z3++.h>

#include <unordered_map>

#include "model/expr.hpp"

namespace hypersafe::concolic {

/// Expressions as Z3's bit vectors, each only as wide as its range and its readers need.
class Terms {
 public:
  Terms(z3::context& z3, const Exprs& exprs) : z3_(z3), exprs_(exprs) {}

  z3::expr truth(ExprId id);
  /// A variable is the least value of its range plus an unsigned offset. This says that the offset is in range.
  z3::expr is_in_range(ExprId leaf);
  Value value_in(const z3::model& model, ExprId leaf);

 private:
  /// The low `width` bits of the value.
  z3::expr bits(ExprId id, unsigned width);
  z3::expr offset(const Expr& leaf);
  z3::expr make_truth(ExprId id);
  z3::expr make_bits(ExprId id, unsigned width);
  z3::expr quotient_or_remainder(const Expr& node, unsigned width);
  z3::expr shifted(const Expr& node, unsigned width);
  z3::expr looked_up(const Expr& node, unsigned width);
  z3::expr number(Value value, unsigned width);
  /// Enough for the values of both, with their signs.
  unsigned joint_width(const Expr& node) const;
  template <class Make>
  z3::expr remembered(ExprId id, unsigned width, Make make);

  z3::context& z3_;
  const Exprs& exprs_;
  std::unordered_map<std::uint64_t, z3::expr> known_;
};

}  // namespace hypersafe::concolic
