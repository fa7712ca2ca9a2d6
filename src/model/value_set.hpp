#pragma once

#include <vector>

#include "hypersafe/model/type.hpp"

namespace hypersafe {

/// A set of values, as a few runs. An operation whose result has too many runs fills the narrowest gaps, so it may
/// gain values but never loses one.
class ValueSet {
 public:
  using Runs = std::vector<Interval>;

  ValueSet() = default;
  ValueSet(Interval run) : runs_{run} {}
  /// In any order, and overlapping or not.
  explicit ValueSet(Runs runs);
  static ValueSet of(Value value) { return Interval{value, value}; }
  static ValueSet of(const Domain& domain);

  const Runs& runs() const { return runs_; }
  bool empty() const { return runs_.empty(); }
  bool is_point() const { return runs_.size() == 1 && runs_[0].is_point(); }
  /// The set is not empty.
  Interval hull() const { return {runs_.front().low, runs_.back().high}; }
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
  Runs runs_;
};

constexpr bool is_overflow_test(Op op) { return op >= Op::AddOverflows && op <= Op::MultiplyOverflows; }

/// Every result of a binary operator other than Lookup.
ValueSet results_of(Op op, const ValueSet& a, const ValueSet& b);
/// Every result of Add, Subtract or Multiply that does not overflow.
ValueSet results_without_overflow(Op op, const ValueSet& a, const ValueSet& b);

}  // namespace hypersafe
