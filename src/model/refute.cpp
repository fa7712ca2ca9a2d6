#include "model/refute.hpp"

#include <algorithm>

namespace hypersafe {
namespace {

constexpr std::size_t kNodeVisits = 200'000;
constexpr std::size_t kMostBoxes = 400;

class Bisection {
 public:
  Bisection(const Exprs& exprs, ExprId condition) {
    const std::vector<ExprId> ids = exprs.below({&condition, 1});
    for (const ExprId id : ids) {
      Expr node = exprs[id];
      for (int i = 0; i < arity(node.op); ++i) {
        node.args[i] = static_cast<ExprId>(std::lower_bound(ids.begin(), ids.end(), node.args[i]) - ids.begin());
      }
      nodes_.push_back(node);
    }
    boxes_left_ = std::min(kMostBoxes, kNodeVisits / nodes_.size());
  }

  bool refutes() {
    if (boxes_left_ == 0) return false;
    --boxes_left_;
    for (Expr& node : nodes_) {
      if (arity(node.op) == 0 || node.op == Op::Lookup) continue;
      node.range = bound(node.op, nodes_[node.args[0]].range, nodes_[node.args[1]].range, nodes_[node.args[2]].range);
    }
    if (nodes_.back().range.is_point()) return nodes_.back().range.low == 0;
    Expr* variable = undecided_variable();
    if (variable == nullptr) return false;
    const Interval whole = variable->range;
    const Value middle = whole.low + static_cast<Value>(whole.width() / 2);
    variable->range = {whole.low, middle};
    if (!refutes()) return false;
    variable->range = {middle + 1, whole.high};
    if (!refutes()) return false;
    variable->range = whole;
    return true;
  }

 private:
  /// Follows open operands, values before their guards: the variable that leaves a range is the one to split.
  Expr* undecided_variable() {
    Expr* node = &nodes_.back();
    while (arity(node->op) != 0) {
      Expr* widest = nullptr;
      for (int i = 0; i < arity(node->op); ++i) {
        Expr& operand = nodes_[node->args[i]];
        const Interval test = nodes_[node->args[0]].range;
        const bool is_dead_arm = node->op == Op::Ite && test.is_point() && i == (test.low != 0 ? 2 : 1);
        if (is_dead_arm || operand.range.is_point()) continue;
        if (widest == nullptr || operand.range.width() >= widest->range.width()) widest = &operand;
      }
      if (widest == nullptr) return nullptr;
      node = widest;
    }
    return node;
  }

  std::vector<Expr> nodes_;
  std::size_t boxes_left_;
};

}  // namespace

bool refute(const Exprs& exprs, ExprId condition) {
  return condition <= kTrue ? condition == kFalse : Bisection(exprs, condition).refutes();
}

}  // namespace hypersafe
