#include "concolic/z3/terms.hpp"

#include "base/deep_stack.hpp"
#include "base/layout.hpp"

namespace hypersafe::concolic {
namespace {

constexpr unsigned kAsTruth = 0;

unsigned signed_width(Interval range) {
  return static_cast<unsigned>(
             std::bit_width(static_cast<std::uint64_t>(std::max({range.high, ~range.low, Value{0}})))) +
         1;
}

unsigned natural_width(Interval range) {
  return range.low < 0 ? signed_width(range) : std::max(signed_width(range) - 1, 1U);
}

z3::expr resized(const z3::expr& term, unsigned width, bool is_signed) {
  const unsigned own = term.get_sort().bv_size();
  if (width <= own) return width == own ? term : term.extract(width - 1, 0);
  return is_signed ? z3::sext(term, width - own) : z3::zext(term, width - own);
}

}  // namespace

template <class Make>
z3::expr Terms::remembered(ExprId id, unsigned width, Make make) {
  const std::uint64_t key = (std::uint64_t{id} << 8) | width;
  if (const auto found = known_.find(key); found != known_.end()) return found->second;
  z3::expr made = with_enough_stack(make);
  return known_.emplace(key, std::move(made)).first->second;
}

z3::expr Terms::truth(ExprId id) {
  return remembered(id, kAsTruth, [&] { return make_truth(id); });
}

z3::expr Terms::bits(ExprId id, unsigned width) {
  const Interval range = exprs_[id].range;
  const unsigned needed = std::min(width, natural_width(range));
  return resized(remembered(id, needed, [&] { return make_bits(id, needed); }), width, range.low < 0);
}

z3::expr Terms::number(Value value, unsigned width) {
  return z3_.bv_val(static_cast<std::uint64_t>(value) & low_mask(width), width);
}

z3::expr Terms::offset(const Expr& leaf) {
  const unsigned width = std::max(static_cast<unsigned>(std::bit_width(leaf.range.width())), 1U);
  return z3_.constant(z3_.int_symbol(static_cast<int>(leaf.variable())), z3_.bv_sort(width));
}

z3::expr Terms::is_in_range(ExprId leaf) {
  const z3::expr own = offset(exprs_[leaf]);
  return z3::ule(own, number(static_cast<Value>(exprs_[leaf].range.width()), own.get_sort().bv_size()));
}

Value Terms::value_in(const z3::model& model, ExprId leaf) {
  const std::uint64_t found = model.eval(offset(exprs_[leaf]), true).get_numeral_uint64();
  return apply(Op::Add, exprs_[leaf].range.low, static_cast<Value>(found));
}

unsigned Terms::joint_width(const Expr& node) const {
  return signed_width(exprs_[node.args[0]].range.hull(exprs_[node.args[1]].range));
}

z3::expr Terms::make_truth(ExprId id) {
  const Expr node = exprs_[id];
  const auto [a, b, c] = node.args;
  switch (node.op) {
    case Op::Constant: return z3_.bool_val(node.range.low != 0);
    case Op::Not: return !truth(a);
    case Op::And: return truth(a) && truth(b);
    case Op::Or: return truth(a) || truth(b);
    case Op::Ite: return z3::ite(truth(a), truth(b), truth(c));
    case Op::Equal: {
      // Without a spare bit, an equation between two variables is one that Z3 eliminates.
      const unsigned width = natural_width(exprs_[a].range.hull(exprs_[b].range));
      return bits(a, width) == bits(b, width);
    }
    case Op::Less: return bits(a, joint_width(node)) < bits(b, joint_width(node));
    case Op::AddOverflows:
    case Op::SubtractOverflows:
    case Op::MultiplyOverflows: {
      const unsigned width = node.op == Op::MultiplyOverflows ? 128 : 65;
      const z3::expr left = resized(bits(a, 64), width, true);
      const z3::expr right = resized(bits(b, 64), width, true);
      const z3::expr exact = node.op == Op::AddOverflows        ? left + right
                             : node.op == Op::SubtractOverflows ? left - right
                                                                : left * right;
      return exact != resized(exact.extract(63, 0), width, true);
    }
    default: return bits(id, 1) == number(1, 1);
  }
}

// The low bits of a sum, a product or a bitwise result depend only on the low bits of the operands.
z3::expr Terms::make_bits(ExprId id, unsigned width) {
  const Expr node = exprs_[id];
  const auto [a, b, c] = node.args;
  if (is_variable(node.op)) return resized(offset(node), width, false) + number(node.range.low, width);
  switch (node.op) {
    case Op::Constant: return number(node.range.low, width);
    case Op::Ite: return z3::ite(truth(a), bits(b, width), bits(c, width));
    case Op::Add: return bits(a, width) + bits(b, width);
    case Op::Subtract: return bits(a, width) - bits(b, width);
    case Op::Multiply: return bits(a, width) * bits(b, width);
    case Op::BitAnd: return bits(a, width) & bits(b, width);
    case Op::BitOr: return bits(a, width) | bits(b, width);
    case Op::BitXor: return bits(a, width) ^ bits(b, width);
    case Op::Divide:
    case Op::Modulo:
    case Op::DivideUnsigned:
    case Op::ModuloUnsigned: return quotient_or_remainder(node, width);
    case Op::ShiftLeft:
    case Op::ShiftRight:
    case Op::ShiftRightUnsigned: return shifted(node, width);
    case Op::Lookup: return looked_up(node, width);
    default: return z3::ite(truth(id), number(1, width), number(0, width));
  }
}

z3::expr Terms::quotient_or_remainder(const Expr& node, unsigned width) {
  const Interval both = exprs_[node.args[0]].range.hull(exprs_[node.args[1]].range);
  const bool is_signed = both.low < 0 && (node.op == Op::Divide || node.op == Op::Modulo);
  // One more bit holds the least value divided by -1.
  const unsigned own = both.low >= 0 ? natural_width(both) : is_signed ? std::min(signed_width(both) + 1, 64U) : 64;
  const z3::expr a = bits(node.args[0], own);
  const z3::expr b = bits(node.args[1], own);
  const bool divides = node.op == Op::Divide || node.op == Op::DivideUnsigned;
  const z3::expr result = is_signed ? (divides ? a / b : z3::srem(a, b)) : (divides ? z3::udiv(a, b) : z3::urem(a, b));
  return resized(z3::ite(b == number(0, own), number(0, own), result), width, is_signed);
}

z3::expr Terms::shifted(const Expr& node, unsigned width) {
  const Interval range = exprs_[node.args[0]].range;
  const bool is_left = node.op == Op::ShiftLeft;
  const bool keeps_sign = node.op == Op::ShiftRight && range.low < 0;
  const unsigned own = std::max(6U, is_left ? width : range.low < 0 && !keeps_sign ? 64 : natural_width(range));
  const z3::expr value = bits(node.args[0], own);
  const z3::expr amount = resized(bits(node.args[1], 6), own, false);
  return resized(is_left      ? z3::shl(value, amount)
                 : keeps_sign ? z3::ashr(value, amount)
                              : z3::lshr(value, amount),
                 width, keeps_sign);
}

z3::expr Terms::looked_up(const Expr& node, unsigned width) {
  const std::span<const Value> table = exprs_.table(node.args[1]);
  const unsigned own = signed_width(exprs_[node.args[0]].range.hull({0, static_cast<Value>(table.size())}));
  const z3::expr index = bits(node.args[0], own);
  const std::function<z3::expr(std::size_t, std::size_t)> among = [&](std::size_t first, std::size_t end) {
    if (first + 1 == end) return number(table[first], width);
    const std::size_t middle = (first + end) / 2;
    return z3::ite(index < number(static_cast<Value>(middle), own), among(first, middle), among(middle, end));
  };
  return among(0, table.size());
}

}  // namespace hypersafe::concolic
