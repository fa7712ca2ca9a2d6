#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "base/budget.hpp"
#include "model/interval.hpp"

namespace hypersafe {

using ExprId = std::uint32_t;
using VarId = std::uint32_t;

inline constexpr ExprId kFalse = 0;
inline constexpr ExprId kTrue = 1;
inline constexpr ExprId kNoExpr = UINT32_MAX;

struct Expr {
  enum Reads : std::uint8_t { kState = 1, kInput = 2, kNext = 4, kFault = 8 };

  Op op = Op::Constant;
  std::uint8_t reads = 0;  ///< the kinds of leaf below this node
  /// Operands; for a variable, its number and its trace; for a fault, its site.
  std::array<ExprId, 3> args{};
  Interval range;  ///< holds every value that is not a fault

  std::span<const ExprId> operands() const { return {args.data(), static_cast<std::size_t>(arity(op))}; }
  VarId variable() const { return args[0]; }
  unsigned trace() const { return args[1]; }
  bool may_fault() const { return (reads & kFault) != 0; }
  bool is_boolean() const { return range.within({0, 1}); }
};

/// The shared, simplifying expression DAG of all models and specs of a run. Equal expressions have equal ids, and an
/// operand's id is less than its parent's, so a pass is a loop over ids and never recurses. One thread at a time.
class Exprs {
 public:
  Exprs();

  /// While it lives, building expressions checks a budget, and so may throw Stopped.
  class Watch {
   public:
    Watch(Exprs& exprs, const Budget& budget) : exprs_(exprs), before_(std::exchange(exprs.budget_, &budget)) {}
    Watch(const Watch&) = delete;
    Watch& operator=(const Watch&) = delete;
    ~Watch() { exprs_.budget_ = before_; }

   private:
    Exprs& exprs_;
    const Budget* before_;
  };

  /// A copy, because the table moves as it grows.
  Expr operator[](ExprId id) const { return nodes_[id]; }
  std::size_t size() const { return nodes_.size(); }
  std::size_t bytes() const { return nodes_.size() * sizeof(Expr) + slots_.size() * sizeof(ExprId); }

  ExprId constant(Value value);
  ExprId fault(std::uint32_t site);
  /// A model's own expressions are on trace 0.
  ExprId variable(Op op, VarId variable, Interval range, unsigned trace = 0);
  /// A condition is true if it is not 0, whatever its range.
  ExprId make(Op op, ExprId a, ExprId b = kFalse, ExprId c = kFalse);

  ExprId negate(ExprId a) { return make(Op::Not, a); }
  ExprId both(ExprId a, ExprId b) { return make(Op::And, a, b); }
  ExprId either(ExprId a, ExprId b) { return make(Op::Or, a, b); }
  ExprId equal(ExprId a, ExprId b) { return make(Op::Equal, a, b); }
  ExprId less(ExprId a, ExprId b) { return make(Op::Less, a, b); }
  ExprId at_most(ExprId a, ExprId b) { return negate(less(b, a)); }
  ExprId ite(ExprId condition, ExprId then, ExprId otherwise) { return make(Op::Ite, condition, then, otherwise); }
  ExprId between(ExprId value, ExprId low, ExprId high);
  /// The number that up to 64 Booleans spell, the least significant first.
  ExprId number_of(std::span<const ExprId> bits);

  /// The second operand of a Lookup in `values`, which is not empty.
  ExprId add_table(std::vector<Value> values);
  std::span<const Value> table(ExprId handle) const { return tables_[nodes_[handle].range.low].values; }
  static Value look_up(std::span<const Value> table, Value index) {
    return table[static_cast<std::size_t>(std::clamp<Value>(index, 0, static_cast<Value>(table.size()) - 1))];
  }

  /// The roots and everything below them, operands first. Nodes for which `is_cut` holds are not entered.
  std::vector<ExprId> below(std::span<const ExprId> roots, const std::function<bool(ExprId)>& is_cut = {}) const;
  /// The variable leaves below the roots.
  std::vector<ExprId> leaves(std::span<const ExprId> roots) const;
  /// The top-level conjuncts of `root`, from the left, found through And, Not and Or.
  std::vector<ExprId> conjuncts(ExprId root);

  /// Rebuilds the roots with each node for which `replacement` is not kNoExpr replaced.
  std::vector<ExprId> substitute(std::span<const ExprId> roots, const std::function<ExprId(ExprId)>& replacement);
  /// The same for the roots that stand in these places.
  void substitute_in(std::span<ExprId* const> places, const std::function<ExprId(ExprId)>& replacement);
  /// `root` with each variable moved to `trace`.
  ExprId on_trace(ExprId root, unsigned trace) { return on_trace({&root, 1}, trace)[0]; }
  std::vector<ExprId> on_trace(std::span<const ExprId> roots, unsigned trace);

 private:
  ExprId intern(const Expr& node);
  ExprId as_condition(ExprId id) { return nodes_[id].is_boolean() ? id : negate(equal(id, kFalse)); }
  ExprId simplify(Op op, ExprId a, ExprId b, ExprId c);
  ExprId simplify_ite(ExprId condition, ExprId then, ExprId otherwise);
  ExprId simplify_junction(Op op, ExprId a, ExprId b);
  std::size_t slot_of(const Expr& node) const;

  struct Table {
    std::vector<Value> values;
    Interval range;
  };

  std::vector<Expr> nodes_;
  std::vector<Table> tables_;
  std::vector<ExprId> slots_;
  mutable std::vector<std::uint32_t> visited_in_;
  mutable std::uint32_t walk_ = 0;
  std::vector<ExprId> rebuilt_;
  const Budget* budget_ = nullptr;
  std::uint32_t lookups_ = 0;
};

}  // namespace hypersafe
