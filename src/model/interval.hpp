#pragma once

#include <algorithm>

#include "model/op.hpp"

namespace hypersafe {

struct Interval {
  Value low = 0;
  Value high = 0;

  static constexpr Interval all() { return {kLeastValue, kGreatestValue}; }
  bool is_point() const { return low == high; }
  bool contains(Value value) const { return low <= value && value <= high; }
  bool within(Interval outer) const { return outer.low <= low && high <= outer.high; }
  bool meets(Interval other) const { return low <= other.high && other.low <= high; }
  Interval hull(Interval other) const { return {std::min(low, other.low), std::max(high, other.high)}; }
  /// One less than the number of values, which may be 2^64.
  std::uint64_t width() const { return static_cast<std::uint64_t>(high) - static_cast<std::uint64_t>(low); }
  bool operator==(const Interval&) const = default;
};

/// An interval that holds every result of an operator with operands from `a`, `b` and `c`.
Interval bound(Op op, Interval a, Interval b, Interval c);

}  // namespace hypersafe
