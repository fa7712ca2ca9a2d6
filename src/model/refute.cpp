#include "model/refute.hpp"

#include <algorithm>
#include <map>
#include <unordered_set>

namespace hypersafe {
namespace {

constexpr std::size_t kNodeVisits = 200'000;
constexpr std::size_t kMostBoxes = 400;
constexpr std::size_t kDeepestCases = 8;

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

  /// Otherwise a failure has shown values under which the condition is true.
  bool is_exhausted() const { return boxes_left_ == 0; }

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

/// Puts in each value of the narrow variable with the most readers, such as the index of some arrays. Unlike bisection,
/// this lets the simplifier see that a test contradicts another, and it takes the operands of an Or one by one.
class CaseAnalysis {
 public:
  explicit CaseAnalysis(Exprs& exprs) : exprs_(exprs) {}

  bool refutes(ExprId condition) {
    if (condition <= kTrue || refuted_.contains(condition)) return condition != kTrue;
    for (const ExprId negated : exprs_.conjuncts(exprs_.negate(condition))) {
      if (!refutes_each_value(exprs_.negate(negated))) return false;
    }
    refuted_.insert(condition);
    return true;
  }

 private:
  bool refutes_each_value(ExprId condition) {
    constexpr std::uint64_t kMostValues = 64;
    const std::vector<ExprId> nodes = exprs_.below({&condition, 1});
    std::map<ExprId, std::size_t> readers;
    for (const ExprId id : nodes) {
      const Expr node = exprs_[id];
      for (const ExprId operand : node.operands()) {
        const Expr leaf = exprs_[operand];
        if (is_variable(leaf.op) && !leaf.range.is_point() && leaf.range.width() < kMostValues) ++readers[operand];
      }
    }
    const auto most_read = std::max_element(readers.begin(), readers.end(),
                                            [](const auto& a, const auto& b) { return a.second < b.second; });
    if (most_read == readers.end() || ++depth_ > kDeepestCases) return false;
    const Interval range = exprs_[most_read->first].range;
    for (std::uint64_t offset = 0; offset <= range.width(); ++offset) {
      const ExprId value = exprs_.constant(range.low + static_cast<Value>(offset));
      const auto replacement = [&](ExprId id) { return id == most_read->first ? value : kNoExpr; };
      if ((visits_ += nodes.size()) > kNodeVisits || !refutes(exprs_.substitute({&condition, 1}, replacement)[0]))
        return false;
    }
    --depth_;
    return true;
  }

  Exprs& exprs_;
  std::unordered_set<ExprId> refuted_;
  std::size_t visits_ = 0;
  std::size_t depth_ = 0;
};

}  // namespace

bool refute(Exprs& exprs, ExprId condition) {
  if (condition <= kTrue) return condition == kFalse;
  Bisection whole(exprs, condition);
  return whole.refutes() || (whole.is_exhausted() && CaseAnalysis(exprs).refutes(condition));
}

}  // namespace hypersafe
