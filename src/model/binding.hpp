#pragma once

#include <unordered_map>

#include "model/expr.hpp"

namespace hypersafe {

/// Expressions with terms in place of their variables. Each node is rebuilt once, however many calls share it.
class Binding {
 public:
  using TermOf = std::function<ExprId(const Expr& leaf)>;

  /// `term_of` must give the same terms in every call.
  ExprId bind(Exprs& exprs, ExprId root, const TermOf& term_of) {
    const auto is_bound = [&](ExprId id) { return bound_.contains(id); };
    for (const ExprId id : exprs.below({&root, 1}, is_bound)) {
      if (is_bound(id)) continue;
      Expr node = exprs[id];
      for (int i = 0; i < arity(node.op); ++i) node.args[i] = bound_[node.args[i]];
      bound_[id] = is_variable(node.op)  ? term_of(node)
                   : arity(node.op) == 0 ? id
                                         : exprs.make(node.op, node.args[0], node.args[1], node.args[2]);
    }
    return bound_[root];
  }

 private:
  std::unordered_map<ExprId, ExprId> bound_;
};

}  // namespace hypersafe
