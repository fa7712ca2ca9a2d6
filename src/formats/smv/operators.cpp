#include "formats/smv/operators.hpp"

#include <fmt/core.h>

#include "base/layout.hpp"

namespace hypersafe::smv {
namespace {

Term boolean(ExprId value) { return {kBoolean, value, {}}; }

Error mismatch(const Node& node, const Term& left, const Term& right) {
  Error error(node.span, fmt::format("'{}' cannot take {} and {}", node.text, Operators::describe(left),
                                     Operators::describe(right)));
  if (node.kind == Kind::Equal && right.is_set()) return std::move(error).with_note("use 'in' to test membership");
  if ((left.type == kBoolean && right.type == kInteger) || (left.type == kInteger && right.type == kBoolean)) {
    return std::move(error).with_note("0 and 1 are not booleans: write FALSE and TRUE, or use bool() or toint()");
  }
  return error;
}

}  // namespace

ExprId Operators::unless(ExprId forbidden, const Span& span, std::string_view message, ExprId value) {
  return forbidden == kFalse ? value : exprs_.ite(forbidden, fault(span, message), value);
}

ExprId Operators::checked(const Node& node, Op op, ExprId a, ExprId b) {
  const Op test = op == Op::Add ? Op::AddOverflows : op == Op::Subtract ? Op::SubtractOverflows : Op::MultiplyOverflows;
  const bool is_safe = bound(test, exprs_[a].range, exprs_[b].range, {}).high == 0;
  return unless(is_safe ? kFalse : exprs_.make(test, a, b), node.span, "the result does not fit in 64 bits",
                exprs_.make(op, a, b));
}

Term Operators::word(Type type, ExprId bits) {
  if (exprs_[bits].range.within(type.word_range())) return {type, bits, {}};
  ExprId value = exprs_.make(Op::BitAnd, bits, exprs_.constant(static_cast<Value>(low_mask(type.width))));
  if (type.kind == Type::Signed) {
    const ExprId sign = exprs_.constant(Value{1} << (type.width - 1));
    value = exprs_.make(Op::Subtract, exprs_.make(Op::BitXor, value, sign), sign);
  }
  return {type, value, {}};
}

Value Operators::constant(const Span& span, const Term& term) const {
  if (term.is_set() || term.type != kInteger || !exprs_[term.value].range.is_point() ||
      exprs_[term.value].may_fault()) {
    throw Error(span, "an integer constant is needed here");
  }
  return exprs_[term.value].range.low;
}

std::optional<Type> Operators::common_type(const Span& span, const Term& a, const Term& b) const {
  if (a.type == b.type) return a.type;
  if (!a.type.is_enumerable() || !b.type.is_enumerable()) return {};
  for (const Term* term : {&a, &b}) {
    if (term->type != kInteger) continue;
    for (const Choice& choice : term->choices()) {
      if (exprs_[choice.low].range.hull(exprs_[choice.high].range).meets(kSymbolValues)) {
        throw Error(span,
                    fmt::format("integers that may be below {} cannot be mixed with symbols", kSymbolValues.high));
      }
    }
  }
  return Type{Type::Mixed};
}

Term Operators::unary(const Node& node, const Term& operand) {
  if (!operand.is_set()) {
    if (node.kind == Kind::Not && operand.type == kBoolean) return boolean(exprs_.negate(operand.value));
    if (node.kind == Kind::Minus && operand.type == kInteger) {
      return {kInteger, checked(node, Op::Subtract, exprs_.constant(0), operand.value), {}};
    }
    if (operand.type.is_word()) {
      return word(operand.type,
                  exprs_.make(Op::Subtract, exprs_.constant(node.kind == Kind::Not ? -1 : 0), operand.value));
    }
  }
  Error error(node.span, fmt::format("'{}' cannot take {}", node.text, describe(operand)));
  throw node.kind == Kind::Not ? std::move(error).with_note("'!' binds tighter than '=': write !(a = b) or a != b")
                               : error;
}

Term Operators::binary(const Node& node, const Term& left, const Term& right) {
  if (node.kind == Kind::Union) return set(node, std::array{left, right});
  if (node.kind == Kind::In) return membership(node, left, right);
  if (left.is_set() || right.is_set()) throw mismatch(node, left, right);
  if (node.kind == Kind::Range) {
    const Interval range{constant(node.span, left), constant(node.span, right)};
    if (range.low > range.high) throw Error(node.span, fmt::format("the range {}..{} is empty", range.low, range.high));
    return {kInteger, kNoExpr, {{kTrue, left.value, right.value}}};
  }
  if (node.kind == Kind::Concatenate) return concatenation(node, left, right);
  if (node.kind <= Kind::Subtract) return arithmetic(node, left, right);
  if (node.kind <= Kind::ShiftRight) return shift(node, left, right);
  return node.kind <= Kind::AtLeast ? comparison(node, left, right) : logic(node, left, right);
}

Term Operators::logic(const Node& node, const Term& left, const Term& right) {
  if (left.type != right.type || left.type.is_enumerable()) throw mismatch(node, left, right);
  const ExprId a = left.value;
  const ExprId b = right.value;
  const bool bitwise = left.type.is_word();
  const auto invert = [&](ExprId bits) {
    return bitwise ? word(left.type, exprs_.make(Op::Subtract, exprs_.constant(-1), bits)).value : exprs_.negate(bits);
  };
  const auto differ = [&] { return bitwise ? exprs_.make(Op::BitXor, a, b) : exprs_.negate(exprs_.equal(a, b)); };
  switch (node.kind) {
    case Kind::And: return {left.type, exprs_.make(bitwise ? Op::BitAnd : Op::And, a, b), {}};
    case Kind::Or: return {left.type, exprs_.make(bitwise ? Op::BitOr : Op::Or, a, b), {}};
    case Kind::Implies: return {left.type, exprs_.make(bitwise ? Op::BitOr : Op::Or, invert(a), b), {}};
    case Kind::Xor: return {left.type, differ(), {}};
    default: return {left.type, invert(differ()), {}};
  }
}

Term Operators::arithmetic(const Node& node, const Term& left, const Term& right) {
  const Type type = left.type;
  if (type != right.type || (type != kInteger && !type.is_word())) throw mismatch(node, left, right);
  if (node.kind != Kind::Divide && node.kind != Kind::Modulo) {
    const Op op = node.kind == Kind::Plus ? Op::Add : node.kind == Kind::Times ? Op::Multiply : Op::Subtract;
    return type.is_word() ? word(type, exprs_.make(op, left.value, right.value))
                          : Term{type, checked(node, op, left.value, right.value), {}};
  }
  const bool divides = node.kind == Kind::Divide;
  const Op op = type.kind == Type::Unsigned ? (divides ? Op::DivideUnsigned : Op::ModuloUnsigned)
                                            : (divides ? Op::Divide : Op::Modulo);
  ExprId value = exprs_.make(op, left.value, right.value);
  if (type.is_word()) value = word(type, value).value;
  if (type == kInteger && divides && exprs_[left.value].range.low == kLeastValue) {
    const ExprId least = exprs_.equal(left.value, exprs_.constant(kLeastValue));
    value = unless(exprs_.both(least, exprs_.equal(right.value, exprs_.constant(-1))), node.span,
                   "the result does not fit in 64 bits", value);
  }
  return {type, unless(exprs_.equal(right.value, exprs_.constant(0)), node.span, "division by zero", value), {}};
}

ExprId Operators::less(const Type& type, ExprId a, ExprId b) {
  if (type != Type{Type::Unsigned, 64}) return exprs_.less(a, b);
  const ExprId top_bit = exprs_.constant(kLeastValue);
  const ExprId flipped = exprs_.make(Op::BitXor, a, top_bit);
  return exprs_.less(flipped, exprs_.make(Op::BitXor, b, top_bit));
}

Term Operators::comparison(const Node& node, const Term& left, const Term& right) {
  const std::optional<Type> type = common_type(node.span, left, right);
  const bool is_equality = node.kind == Kind::Equal || node.kind == Kind::NotEqual;
  if (!type || !(is_equality || type == kInteger || type->is_word())) throw mismatch(node, left, right);
  switch (node.kind) {
    case Kind::Equal: return boolean(exprs_.equal(left.value, right.value));
    case Kind::NotEqual: return boolean(exprs_.negate(exprs_.equal(left.value, right.value)));
    case Kind::Less: return boolean(less(*type, left.value, right.value));
    case Kind::Greater: return boolean(less(*type, right.value, left.value));
    case Kind::AtMost: return boolean(exprs_.negate(less(*type, right.value, left.value)));
    default: return boolean(exprs_.negate(less(*type, left.value, right.value)));
  }
}

Term Operators::shift(const Node& node, const Term& left, const Term& right) {
  const Type type = left.type;
  if (!type.is_word() || (right.type != kInteger && right.type.kind != Type::Unsigned))
    throw mismatch(node, left, right);
  const Op op = node.kind == Kind::ShiftLeft ? Op::ShiftLeft
                : type.kind == Type::Signed  ? Op::ShiftRight
                                             : Op::ShiftRightUnsigned;
  const ExprId width = exprs_.constant(type.width);
  ExprId value = word(type, exprs_.make(op, left.value, right.value)).value;
  if (type.width == 64) {
    const ExprId emptied = op == Op::ShiftRight ? exprs_.make(op, left.value, exprs_.constant(63)) : exprs_.constant(0);
    value = exprs_.ite(exprs_.equal(right.value, width), emptied, value);
  }
  return {type,
          unless(exprs_.negate(exprs_.between(right.value, exprs_.constant(0), width)), node.span,
                 fmt::format("the shift amount is outside 0..{}", type.width), value),
          {}};
}

Term Operators::concatenation(const Node& node, const Term& left, const Term& right) {
  if (!left.type.is_word() || !right.type.is_word()) throw mismatch(node, left, right);
  const Type type{Type::Unsigned, word_width(node.span, left.type.width + right.type.width)};
  const ExprId high = exprs_.make(Op::ShiftLeft, word({Type::Unsigned, left.type.width}, left.value).value,
                                  exprs_.constant(right.type.width));
  return {type, exprs_.make(Op::BitOr, high, word({Type::Unsigned, right.type.width}, right.value).value), {}};
}

Term Operators::word_of(const Span& span, std::span<const ExprId> bits) {
  const Type type{Type::Unsigned, word_width(span, static_cast<Value>(bits.size()))};
  return {type, exprs_.number_of(bits), {}};
}

Term Operators::slice(const Node& node, const Term& word, const Term& high, const Term& low) {
  if (word.is_set() || !word.type.is_word()) {
    throw Error(node.span, fmt::format("bits can be selected from a word, not from {}", describe(word)));
  }
  const Interval bits{constant(node.span, low), constant(node.span, high)};
  if (bits.low > bits.high || !bits.within({0, word.type.width - 1})) {
    throw Error(node.span, fmt::format("{} has no bits [{}:{}]", word.type.name(), bits.high, bits.low));
  }
  return this->word({Type::Unsigned, static_cast<unsigned>(bits.width()) + 1},
                    exprs_.make(Op::ShiftRight, word.value, low.value));
}

Term Operators::membership(const Node& node, const Term& left, const Term& right) {
  constexpr std::uint64_t kLargestTestedRange = 1 << 16;
  if (!common_type(node.span, left, right)) throw mismatch(node, left, right);
  const std::vector<Choice> offered = right.choices();
  const auto is_member = [&](ExprId value) {
    ExprId found = kFalse;
    for (const Choice& choice : offered) {
      found = exprs_.either(found, exprs_.both(choice.guard, exprs_.between(value, choice.low, choice.high)));
    }
    return found;
  };
  ExprId all = kTrue;
  for (const Choice& choice : left.choices()) {
    ExprId covered = is_member(choice.low);
    if (choice.low != choice.high) {
      const Interval values = exprs_[choice.low].range.hull(exprs_[choice.high].range);
      if (values.width() > kLargestTestedRange) throw Error(node.span, "the range on the left of 'in' is too large");
      for (Value value = values.low; value < values.high; ++value) {
        const ExprId member = exprs_.constant(value + 1);
        const ExprId outside = exprs_.negate(exprs_.between(member, choice.low, choice.high));
        covered = exprs_.both(covered, exprs_.either(outside, is_member(member)));
      }
    }
    all = exprs_.both(all, exprs_.either(exprs_.negate(choice.guard), covered));
  }
  return boolean(all);
}

Type Operators::joint_type(const Span& span, const Term& so_far, const Term& term) const {
  if (const std::optional<Type> type = common_type(span, so_far, term)) return *type;
  throw Error(span, fmt::format("these values have different types: {} and {}", so_far.type.name(), term.type.name()));
}

Term Operators::set(const Node& node, std::span<const Term> members) {
  Term all{members[0].type, kNoExpr, {}};
  for (const Term& member : members) {
    all.type = joint_type(node.span, all, member);
    for (const Choice& choice : member.choices()) {
      // {0, 1, 2} is one range.
      const auto is_fixed = [&](const Choice& c) {
        return c.guard == kTrue && exprs_[c.low].op == Op::Constant && exprs_[c.high].op == Op::Constant;
      };
      if (!all.set.empty() && is_fixed(all.set.back()) && is_fixed(choice) && exprs_[choice.low].range.low > 0 &&
          exprs_[all.set.back().high].range.low == exprs_[choice.low].range.low - 1 && all.type == kInteger) {
        all.set.back().high = choice.high;
      } else {
        all.set.push_back(choice);
      }
    }
  }
  return all;
}

Term Operators::select(const Span& span, std::span<const Arm> arms, std::string_view uncovered) {
  Term result{arms[0].value.type, kNoExpr, {}};
  for (const Arm& arm : arms) result.type = joint_type(span, result, arm.value);
  for (const Arm& arm : arms) joint_type(span, result, arm.value);
  const bool is_set = std::any_of(arms.begin(), arms.end(), [](const Arm& arm) { return arm.value.is_set(); });
  const ExprId none = arms.back().guard == kTrue ? kFalse : fault(span, uncovered);

  // The first choices of all arms form one chain, which also carries the faults of the guards.
  Choice first{none, none, none};
  for (auto arm = arms.rbegin(); arm != arms.rend(); ++arm) {
    const Choice own = arm->value.is_set() ? arm->value.set[0] : Choice::of(arm->value.value);
    first = {is_set ? exprs_.ite(arm->guard, own.guard, first.guard) : kTrue,
             exprs_.ite(arm->guard, own.low, first.low), exprs_.ite(arm->guard, own.high, first.high)};
  }
  if (!is_set) return {result.type, first.low, {}};

  // Further choices are merged only among the arms that have them, so a long `case` stays linear.
  result.set = {first};
  ExprId none_before = kTrue;
  for (const Arm& arm : arms) {
    const ExprId taken = exprs_.both(none_before, arm.guard);
    for (std::size_t i = 1; i < arm.value.set.size(); ++i) {
      const Choice own = arm.value.set[i];
      if (i == result.set.size()) result.set.push_back({kFalse, own.low, own.high});
      const Choice other = result.set[i];
      result.set[i] = {exprs_.ite(taken, own.guard, other.guard), exprs_.ite(taken, own.low, other.low),
                       exprs_.ite(taken, own.high, other.high)};
    }
    none_before = exprs_.both(none_before, exprs_.negate(arm.guard));
  }
  return result;
}

}  // namespace hypersafe::smv
