#pragma once

#include <span>
#include <vector>

#include "model/type.hpp"

namespace hypersafe {

/// A set of values, as a few runs. An operation whose result has too many runs fills the narrowest gaps, so it may
/// gain values but never loses one.
class ValueSet {
 public:
  using Runs = std::vector<Interval>;

  ValueSet() = default;
  ValueSet(Interval run) : hull_(run) {}
  /// In any order, and overlapping or not.
  explicit ValueSet(Runs runs);
  static ValueSet of(Value value) { return Interval{value, value}; }
  static ValueSet of(const Domain& domain);

  std::span<const Interval> runs() const { return several_.empty() ? std::span(&hull_, empty() ? 0 : 1) : several_; }
  bool empty() const { return hull_.low > hull_.high; }
  bool is_point() const { return hull_.is_point(); }
  /// The set is not empty.
  Interval hull() const { return hull_; }
  /// It stops at 2^31.
  std::uint64_t size() const;
  /// For a small set.
  std::vector<Value> members() const;
  bool contains(Value value) const;
  bool within(const ValueSet& outer) const;

  /// Always within this set.
  ValueSet operator&(const ValueSet& other) const;
  ValueSet operator|(const ValueSet& other) const;
  ValueSet without(Value value) const;
  bool operator==(const ValueSet&) const = default;

 private:
  /// The runs are sorted, and apart.
  void hold(Runs runs);

  Interval hull_{1, 0};
  /// Empty unless there are several runs. Most sets have one, and so need no heap.
  Runs several_;
};

constexpr bool is_overflow_test(Op op) { return op >= Op::AddOverflows && op <= Op::MultiplyOverflows; }

/// Every result of a binary operator other than Lookup.
ValueSet results_of(Op op, const ValueSet& a, const ValueSet& b);
/// Every result of Add, Subtract or Multiply that does not overflow.
ValueSet results_without_overflow(Op op, const ValueSet& a, const ValueSet& b);

}  // namespace hypersafe
