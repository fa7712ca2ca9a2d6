#include "model/interval.hpp"

#include <bit>
#include <optional>

namespace hypersafe {
namespace {

constexpr Interval kTruthValues{0, 1};
constexpr Interval kShiftAmounts{0, 63};

/// For operators whose extremes lie at the corners.
Interval corners(Op op, Interval a, Interval b) {
  const auto [low, high] = std::minmax(
      {apply(op, a.low, b.low), apply(op, a.low, b.high), apply(op, a.high, b.low), apply(op, a.high, b.high)});
  return {low, high};
}

bool may_overflow(Op test, Interval a, Interval b) { return corners(test, a, b).high != 0; }

Interval arithmetic(Op op, Op overflow_test, Interval a, Interval b) {
  return may_overflow(overflow_test, a, b) ? Interval::all() : corners(op, a, b);
}

Interval quotient(Interval a, Interval b) {
  if (a.low == kLeastValue && b.contains(-1)) return Interval::all();
  if (!b.contains(0)) return corners(Op::Divide, a, b);
  const Interval same_sign = a.hull({0, 0});
  return b.low < 0 ? same_sign.hull({-a.high, -a.low}) : same_sign;
}

Interval remainder(Interval a, Interval b) {
  if (a.low >= 0 && b.is_point() && b.low > 0 && a.low / b.low == a.high / b.low) return corners(Op::Modulo, a, b);
  const Value largest = std::max({b.high > 0 ? b.high - 1 : 0, b.low < 0 ? -(b.low + 1) : 0, Value{0}});
  return {std::clamp(a.low, -largest, Value{0}), std::clamp(a.high, Value{0}, largest)};
}

Interval bitwise(Op op, Interval a, Interval b) {
  if (op == Op::BitAnd && (a.low >= 0 || b.low >= 0)) {
    return {0, std::min(a.low >= 0 ? a.high : kGreatestValue, b.low >= 0 ? b.high : kGreatestValue)};
  }
  const Interval both = a.hull(b);
  const auto magnitude = static_cast<std::uint64_t>(std::max({both.high, ~both.low, Value{0}}));
  const auto mask = static_cast<Value>((std::uint64_t{1} << std::bit_width(magnitude)) - 1);
  return {both.low < 0 ? ~mask : 0, mask};
}

Interval left_shift(Interval a, Interval b) {
  if (!b.within({0, 62})) return Interval::all();
  return arithmetic(Op::Multiply, Op::MultiplyOverflows, a, {Value{1} << b.low, Value{1} << b.high});
}

Interval unsigned_right_shift(Interval a, Interval b) {
  if (!b.within(kShiftAmounts)) return Interval::all();
  if (a.low >= 0) return corners(Op::ShiftRight, a, b);
  return b.low == 0 ? Interval::all() : Interval{0, apply(Op::ShiftRightUnsigned, -1, b.low)};
}

}  // namespace

Interval bound(Op op, Interval a, Interval b, Interval c) {
  if (op == Op::Not) return {1 - a.high, 1 - a.low};
  if (op == Op::Ite) return !a.is_point() ? b.hull(c) : a.low != 0 ? b : c;
  if (a.is_point() && b.is_point()) return corners(op, a, b);
  switch (op) {
    case Op::And:
    case Op::Or:
    case Op::Less: return corners(op, a, b);
    case Op::Equal: return a.meets(b) ? kTruthValues : Interval{0, 0};
    case Op::Add: return arithmetic(op, Op::AddOverflows, a, b);
    case Op::Subtract: return arithmetic(op, Op::SubtractOverflows, a, b);
    case Op::Multiply: return arithmetic(op, Op::MultiplyOverflows, a, b);
    case Op::Divide: return quotient(a, b);
    case Op::Modulo: return remainder(a, b);
    case Op::BitAnd:
    case Op::BitOr:
    case Op::BitXor: return bitwise(op, a, b);
    case Op::ShiftLeft: return left_shift(a, b);
    case Op::ShiftRight: return corners(op, a, b.within(kShiftAmounts) ? b : kShiftAmounts);
    case Op::ShiftRightUnsigned: return unsigned_right_shift(a, b);
    case Op::AddOverflows:
    case Op::SubtractOverflows:
    case Op::MultiplyOverflows: return {0, may_overflow(op, a, b) ? 1 : 0};
    default: return Interval::all();
  }
}

}  // namespace hypersafe
