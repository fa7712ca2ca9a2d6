#pragma once

#include "model/expr.hpp"
#include "model/value_set.hpp"

namespace hypersafe {

/// Evaluates expressions on sets of values. It forks at each branch and refines the variables by the guard.
///
/// Invariant: each node's set holds every value, faults aside, that the node has in any valuation that meets the
/// assumptions in force. Assumptions only narrow, so a set that is out of date is still sound, and work can stop
/// anywhere. That is how the cost stays linear on a DAG whose paths are exponentially many.
class AbstractEvaluator {
 public:
  /// Only the roots and what is below them may be asked about.
  AbstractEvaluator(const Exprs& exprs, std::span<const ExprId> roots);

  /// Forgets all assumptions. `spare_work` is added to what the calls until the next `start` may spend.
  void start(const std::function<ValueSet(const Expr& leaf)>& values_of_leaf, std::size_t spare_work = 0);

  ValueSet values(ExprId id);
  /// Assumes that `id` has one of the `wanted` values. If it cannot, the sets are meaningless until the scope ends.
  bool assume(ExprId id, const ValueSet& wanted);
  bool assume_true(ExprId condition) { return assume(condition, ValueSet::of(1)); }
  /// Assumes all the conditions, case by case over the guards of those that read `guard -> effect`. Alone, each of
  /// these says nothing of its effect, since its guard may be false.
  bool assume_by_cases(std::span<const ExprId> conditions);
  bool may_hold(ExprId condition);

  /// Assumptions end with the scope in which they were made.
  class Scope {
   public:
    explicit Scope(AbstractEvaluator& owner) : owner_(owner), mark_(owner.trail_.size()) {}
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope();

   private:
    AbstractEvaluator& owner_;
    std::size_t mark_;
  };

  std::size_t size() const { return nodes_.size(); }
  /// The visits to nodes so far.
  std::size_t work() const { return work_; }

 private:
  /// A set this small is worked through value by value.
  static constexpr std::uint64_t kMostTried = 256;

  using Index = std::uint32_t;
  using Assumption = std::function<bool()>;

  struct Node {
    Expr expr;  ///< its operands are indices
    std::span<const Value> table;
    std::uint64_t leaves = 0;  ///< a bit for each variable below it; variables share bits
    std::size_t weight = 1;    ///< its size as a tree, up to the size of the DAG
    ValueSet values;
    std::uint64_t computed_at = 0;
  };
  struct Saved {
    Index index;
    ValueSet values;
    std::uint64_t computed_at;
  };

  Index index_of(ExprId id) const;
  Index begin_call(ExprId id);
  bool spend();
  bool is_current(const Node& node) const;
  void record(Index index, ValueSet values, std::uint64_t computed_at);
  std::optional<Op> checked_operation(const Node& node) const;

  ValueSet from_operands(const Node& node) const;
  const ValueSet& evaluate(Index index);
  ValueSet fork(const Node& node);

  bool narrow(Index index, const ValueSet& wanted);
  bool narrow(Index index, bool truth) { return narrow(index, ValueSet::of(truth ? 1 : 0)); }
  bool narrow_operands(const Node& node, const ValueSet& result);
  bool narrow_comparison(const Node& node, bool truth);
  bool narrow_sum(Op op, const Node& operands, const ValueSet& result, bool may_wrap);
  bool narrow_by_trying(const Node& node, const ValueSet& result);
  bool narrow_by_cases(std::vector<std::pair<Index, bool>>& facts, std::span<const Index> guards);
  bool either(const Assumption& first, const Assumption& second);
  std::optional<std::vector<Saved>> leaves_under(const Assumption& assumption);

  std::vector<ExprId> ids_;
  std::vector<Node> nodes_;
  std::vector<Saved> trail_;
  std::array<std::uint64_t, 64> narrowed_at_{};
  std::uint64_t clock_ = 0;
  std::size_t work_ = 0;
  std::size_t call_limit_ = 0;
  std::size_t start_limit_ = 0;
};

}  // namespace hypersafe
