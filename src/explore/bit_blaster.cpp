#include "explore/bit_blaster.hpp"

#include <bit>

namespace hypersafe::explore {
namespace {

using Bits = std::vector<ExprId>;

std::size_t signed_width(Value value) {
  return std::bit_width(static_cast<std::uint64_t>(value < 0 ? ~value : value)) + 1;
}
ExprId at(const Bits& bits, std::size_t index) { return bits[std::min(index, bits.size() - 1)]; }

Bits resized(Bits bits, std::size_t width) {
  bits.resize(width, bits.back());
  return bits;
}

Bits bits_of(Value value) {
  Bits bits;
  for (std::size_t i = 0; i < signed_width(value); ++i) bits.push_back(((value >> i) & 1) != 0 ? kTrue : kFalse);
  return bits;
}

/// The 64 bits of a value as a number that is not negative.
Bits as_unsigned(Bits bits) {
  if (bits.back() == kFalse) return bits;
  bits.resize(64, bits.back());
  bits.push_back(kFalse);
  return bits;
}

}  // namespace

ExprId BitBlaster::bit(ExprId root, unsigned index) {
  const auto is_known = [&](ExprId id) { return blasted_.contains(id); };
  for (const ExprId id : exprs_.below({&root, 1}, is_known)) {
    if (is_known(id)) continue;
    // Arithmetic wraps, so the bits that the range needs are exact whatever happens above them.
    const Expr node = exprs_[id];
    Bits bits = resized(blast(node, id), std::max(signed_width(node.range.low), signed_width(node.range.high)));
    if (node.range.low >= 0) bits.back() = kFalse;
    blasted_[id] = std::move(bits);
  }
  return at(blasted_[root], index);
}

Bits BitBlaster::blast(const Expr& node, ExprId id) {
  if (arity(node.op) == 0) return is_variable(node.op) ? Bits{id, kFalse} : bits_of(node.range.low);
  const Bits& a = blasted_.at(node.args[0]);
  if (node.op == Op::Not) return {exprs_.negate(a[0]), kFalse};
  const Bits& b = blasted_.at(node.args[1]);
  const std::size_t width = std::max(signed_width(node.range.low), signed_width(node.range.high));
  const auto overflows = [&](const Bits& exact) {
    return Bits{exprs_.negate(equal(exact, resized(exact, 64))), kFalse};
  };
  switch (node.op) {
    case Op::Ite: return select(a[0], b, blasted_.at(node.args[2]));
    case Op::Equal: return {equal(a, b), kFalse};
    case Op::Less: return {less(a, b), kFalse};
    case Op::Add:
    case Op::Subtract: return add(a, b, width, node.op == Op::Subtract);
    case Op::Multiply: return multiply(a, b, width);
    case Op::Divide:
    case Op::Modulo: return divide(node.op, a, b);
    case Op::DivideUnsigned: return divide(Op::Divide, as_unsigned(a), as_unsigned(b));
    case Op::ModuloUnsigned: return divide(Op::Modulo, as_unsigned(a), as_unsigned(b));
    case Op::ShiftLeft: return shift(node.op, a, b, width);
    case Op::ShiftRight: return shift(node.op, a, b, a.size());
    case Op::ShiftRightUnsigned: return shift(node.op, as_unsigned(a), b, 65);
    case Op::AddOverflows:
    case Op::SubtractOverflows: return overflows(add(a, b, 65, node.op == Op::SubtractOverflows));
    case Op::MultiplyOverflows: return overflows(multiply(a, b, a.size() + b.size()));
    case Op::Lookup: return look_up(exprs_.table(node.args[1]), a);
    default: break;
  }
  Bits bits;
  for (std::size_t i = 0; i < width; ++i) {
    const Op junction = node.op == Op::And || node.op == Op::BitAnd ? Op::And : Op::Or;
    bits.push_back(node.op == Op::BitXor ? differ(at(a, i), at(b, i)) : exprs_.make(junction, at(a, i), at(b, i)));
  }
  return bits;
}

Bits BitBlaster::select(ExprId condition, const Bits& then, const Bits& otherwise) {
  Bits bits;
  for (std::size_t i = 0; i < std::max(then.size(), otherwise.size()); ++i)
    bits.push_back(exprs_.ite(condition, at(then, i), at(otherwise, i)));
  return bits;
}

ExprId BitBlaster::equal(const Bits& a, const Bits& b) {
  ExprId all = kTrue;
  for (std::size_t i = 0; i < std::max(a.size(), b.size()); ++i)
    all = exprs_.both(all, exprs_.equal(at(a, i), at(b, i)));
  return all;
}

ExprId BitBlaster::less(const Bits& a, const Bits& b) {
  return add(a, b, std::max(a.size(), b.size()) + 1, true).back();
}

Bits BitBlaster::add(const Bits& a, const Bits& b, std::size_t width, bool subtracts) {
  Bits sum;
  ExprId carry = subtracts ? kTrue : kFalse;
  for (std::size_t i = 0; i < width; ++i) {
    const ExprId only_one = differ(at(a, i), subtracts ? exprs_.negate(at(b, i)) : at(b, i));
    sum.push_back(differ(only_one, carry));
    carry = exprs_.ite(only_one, carry, at(a, i));
  }
  return sum;
}

Bits BitBlaster::multiply(const Bits& a, const Bits& b, std::size_t width) {
  Bits product{kFalse};
  for (std::size_t i = 0; i < std::min(width, b.size()); ++i) {
    Bits row(i, kFalse);
    while (row.size() < width) row.push_back(exprs_.both(at(a, row.size() - i), b[i]));
    product = add(product, row, width, i + 1 == b.size());
  }
  return product;
}

Bits BitBlaster::divide(Op op, Bits a, Bits b) {
  const auto negated_if = [&](ExprId condition, const Bits& bits) {
    return select(condition, add({kFalse}, bits, bits.size() + 1, true), bits);
  };
  const ExprId is_negative = op == Op::Divide ? differ(a.back(), b.back()) : a.back();
  a = negated_if(a.back(), a);
  b = negated_if(b.back(), b);
  b.back() = kFalse;
  Bits quotient(a.size(), kFalse);
  Bits remainder{kFalse};
  // Leading zeros would widen each subtraction, and a power of two takes none.
  while (b.size() > 2 && b[b.size() - 2] == kFalse) b.pop_back();
  const auto zeros = static_cast<std::size_t>(std::count(b.begin(), b.end(), kFalse)) - 1;
  const bool is_shift = zeros + 2 == b.size() && b[zeros] == kTrue;
  for (std::size_t i = 0; is_shift && i + 1 < a.size(); ++i) {
    if (i < zeros) remainder.insert(remainder.end() - 1, a[i]);
    if (i >= zeros) quotient[i - zeros] = a[i];
  }
  for (std::size_t i = a.size() - 1; !is_shift && i-- > 0;) {
    remainder.insert(remainder.begin(), a[i]);
    const Bits reduced = add(remainder, b, b.size() + 1, true);
    quotient[i] = exprs_.negate(reduced.back());
    remainder = resized(select(quotient[i], reduced, remainder), b.size());
    remainder.back() = kFalse;
  }
  return select(equal(b, {kFalse}), {kFalse}, negated_if(is_negative, op == Op::Divide ? quotient : remainder));
}

Bits BitBlaster::shift(Op op, Bits value, const Bits& amount, std::size_t width) {
  for (std::size_t stage = 0; stage < 6; ++stage) {
    const std::size_t by = std::size_t{1} << stage;
    Bits moved;
    for (std::size_t i = 0; i < width; ++i)
      moved.push_back(op != Op::ShiftLeft ? at(value, i + by) : i < by ? kFalse : at(value, i - by));
    value = select(at(amount, stage), moved, value);
  }
  return value;
}

Bits BitBlaster::look_up(std::span<const Value> table, const Bits& index) {
  std::vector<Bits> level;
  for (const Value value : table) level.push_back(bits_of(value));
  for (std::size_t stage = 0; level.size() > 1; ++stage) {
    for (std::size_t i = 0; i < level.size(); i += 2) {
      level[i / 2] = select(at(index, stage), level[std::min(i + 1, level.size() - 1)], level[i]);
    }
    level.resize((level.size() + 1) / 2);
  }
  const Bits within = select(less(index, bits_of(static_cast<Value>(table.size()))), level[0], bits_of(table.back()));
  return select(index.back(), bits_of(table.front()), within);
}

}  // namespace hypersafe::explore
