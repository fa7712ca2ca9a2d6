// The part of Interpreter that evaluates operators and conversions.
#include <fmt/core.h>

#include "base/deep_stack.hpp"
#include "formats/verilog/blocks/interpreter.hpp"

namespace hypersafe::verilog {

Node Interpreter::evaluate(const Expression& expression) {
  if (!expression.digits.empty()) return graph_.of_digits(expression.digits, expression.place);
  const Node value = with_enough_stack([&] { return value_of(expression); });
  if (expression.type->has_bits() && graph_.width(value) != expression.type->width)
    throw Refusal{{expression.place, "hypersafe cannot work out the width of this expression"}};
  return value;
}

Node Interpreter::truth_of(const Expression& expression) {
  const Node value = evaluate(expression);
  if (!expression.type->has_bits())
    return graph_.unsupported(1, {expression.place, "a condition must be made of bits"});
  return settled(graph_.any(value));
}

std::optional<Value> Interpreter::integer_of(const Expression& expression) {
  const Node value = evaluate(expression);
  const Width width = graph_.width(value);
  const std::optional<std::uint64_t> known =
      graph_.constant_value(width < 64 ? graph_.resize(value, 64, expression.type->is_signed) : value);
  return known ? std::optional(static_cast<Value>(*known)) : std::nullopt;
}

// A value that has no bits gets one, which carries the complaint to wherever it is converted.
Node Interpreter::unsupported(const Expression& expression, const std::string& what) {
  Origin origin{expression.place, "hypersafe cannot read " + what};
  if (expression.has_effects) throw Refusal{std::move(origin)};
  return graph_.unsupported(std::max<Width>(expression.type->width, 1), std::move(origin));
}

Node Interpreter::value_of(const Expression& expression) {
  using Kind = Expression::Kind;
  const auto& operands = expression.operands;
  switch (expression.kind) {
    case Kind::Name:
    case Kind::Element:
    case Kind::Slice:
    case Kind::SliceUp:
    case Kind::SliceDown:
    case Kind::Member: return load(select(expression), expression.place);
    case Kind::Unary: return unary(expression);
    case Kind::Binary: return binary(expression);
    case Kind::Conditional: return conditional(expression);
    case Kind::Conversion: return conversion(expression);
    case Kind::Concatenation: return concatenation(operands);
    case Kind::Stream: return stream(expression);
    case Kind::Pattern: return pattern(expression, *expression.type);
    case Kind::Assignment: return assignment(expression);
    case Kind::Call: return call(expression);
    case Kind::SystemCall: return system_call(expression);
    case Kind::Triggered: return has_triggered(expression);
    case Kind::Replication: {
      if (expression.type->kind == DataType::Kind::String) break;
      const Node part = concatenation(operands);
      return graph_.repeat(part, expression.type->width / std::max<Width>(graph_.width(part), 1));
    }
    case Kind::Inside: {
      const Node value = evaluate(*operands[0]);
      Node is_found = graph_.truth(false);
      for (const Expression* member : std::span(operands).subspan(1))
        is_found = graph_.either(is_found, is_member(value, operands[0]->type->is_signed, *member));
      return is_found;
    }
    case Kind::OldValue:
    case Kind::Result: {
      const Node value = expression.kind == Kind::Result ? result_ : old_value_;
      if (value != kNoNode) return value;
      break;
    }
    case Kind::Unsupported: return unsupported(expression, expression.text);
    default: break;
  }
  return unsupported(expression, "this value, which is not made of a fixed number of bits");
}

Node Interpreter::unary(const Expression& expression) {
  const Expression& operand = *expression.operands[0];
  if (!operand.type->has_bits()) return unsupported(expression, "an operator on a value of this type");
  if (expression.op >= Operator::PreIncrement) {
    const Selection target = select(operand);
    const Node before = load(target, expression.place);
    const bool rises = expression.op == Operator::PreIncrement || expression.op == Operator::PostIncrement;
    const Node after =
        graph_.arithmetic(rises ? WordOp::Add : WordOp::Subtract, before, graph_.constant(1, graph_.width(before)));
    store(target, after, false, expression.place);
    return expression.op <= Operator::PreDecrement ? after : before;
  }
  const Node value = evaluate(operand);
  const auto parity = [&] { return graph_.make({WordOp::Parity, false, 1, 0, 0, {value}}); };
  switch (expression.op) {
    case Operator::Minus: return graph_.arithmetic(WordOp::Subtract, graph_.zeros(graph_.width(value)), value);
    case Operator::Invert: return graph_.invert(value);
    case Operator::Any: return graph_.any(value);
    case Operator::Not:
    case Operator::NotAny: return graph_.invert(graph_.any(value));
    case Operator::All: return graph_.invert(graph_.any(graph_.invert(value)));
    case Operator::NotAll: return graph_.any(graph_.invert(value));
    case Operator::Parity: return parity();
    case Operator::NotParity: return graph_.invert(parity());
    default: return value;
  }
}

Node Interpreter::binary(const Expression& expression) {
  using Wildcards = Statement::Wildcards;
  const Expression& left = *expression.operands[0];
  const Expression& right = *expression.operands[1];
  if (expression.op >= Operator::Both) return logical(expression);
  if (left.type->kind == DataType::Kind::Real && expression.type->has_bits()) return compare_reals(expression);
  Node a = evaluate(left);
  Node b = evaluate(right);
  const bool is_equality = expression.op == Operator::Equal || expression.op == Operator::Unequal;
  if (is_equality && left.type->kind == DataType::Kind::String) {
    a = graph_.resize(a, std::max(graph_.width(a), graph_.width(b)), false);
    b = graph_.resize(b, graph_.width(a), false);
  } else if (!left.type->has_bits() || !right.type->has_bits()) {
    return unsupported(expression, "an operator on values of this type");
  }
  const bool is_signed = left.type->is_signed;
  switch (expression.op) {
    case Operator::Add: return graph_.arithmetic(WordOp::Add, a, b);
    case Operator::Subtract: return graph_.arithmetic(WordOp::Subtract, a, b);
    case Operator::Multiply: return graph_.arithmetic(WordOp::Multiply, a, b);
    case Operator::Divide:
    case Operator::Modulo: {
      const Node result =
          graph_.arithmetic(expression.op == Operator::Divide ? WordOp::Divide : WordOp::Modulo, a, b, is_signed);
      const Node has_divisor = settled(graph_.any(b));
      return graph_.select(has_divisor, result, graph_.undefined(graph_.width(a), expression.place));
    }
    case Operator::Power: return power(expression, a, b);
    case Operator::And: return graph_.both(a, b);
    case Operator::Or: return graph_.either(a, b);
    case Operator::Xor: return graph_.bitwise(WordOp::Xor, a, b);
    case Operator::Xnor: return graph_.invert(graph_.bitwise(WordOp::Xor, a, b));
    case Operator::ShiftLeft: return graph_.arithmetic(WordOp::ShiftLeft, a, b);
    case Operator::ShiftRight: return graph_.arithmetic(WordOp::ShiftRight, a, b);
    case Operator::ShiftRightArithmetic: return graph_.arithmetic(WordOp::ShiftRight, a, b, is_signed);
    case Operator::Equal: return graph_.equal(a, b);
    case Operator::Unequal: return graph_.invert(graph_.equal(a, b));
    case Operator::Identical: return matches(a, b, Wildcards::None);
    case Operator::NotIdentical: return graph_.invert(matches(a, b, Wildcards::None));
    case Operator::Matches: return matches(a, b, Wildcards::Inside);
    case Operator::NotMatches: return graph_.invert(matches(a, b, Wildcards::Inside));
    case Operator::Less: return graph_.less(a, b, is_signed);
    case Operator::Greater: return graph_.less(b, a, is_signed);
    case Operator::AtMost: return graph_.invert(graph_.less(b, a, is_signed));
    default: return graph_.invert(graph_.less(a, b, is_signed));
  }
}

// The right operand runs only where it is needed, which also ends a recursion.
Node Interpreter::logical(const Expression& expression) {
  const Node left = truth_of(*expression.operands[0]);
  const Expression& second = *expression.operands[1];
  if (expression.op == Operator::Equivalent) return graph_.equal(left, truth_of(second));
  const Node is_needed = expression.op == Operator::Either ? graph_.invert(left) : left;
  Node right = graph_.truth(false);
  const auto evaluate_right = [&] { right = truth_of(second); };
  second.has_effects ? branch(is_needed, evaluate_right) : evaluate_right();
  return expression.op == Operator::Both ? graph_.both(left, right) : graph_.either(graph_.invert(is_needed), right);
}

// Under a negative exponent, only 1 and -1 give anything but 0, and 0 gives x.
Node Interpreter::power(const Expression& expression, Node base, Node exponent) {
  const Width width = graph_.width(base);
  const Node one = graph_.constant(1, width);
  const Node usual = graph_.constant_value(base) == 2 && width > 2 ? graph_.arithmetic(WordOp::ShiftLeft, one, exponent)
                                                                   : graph_.arithmetic(WordOp::Power, base, exponent);
  if (!expression.operands[1]->type->is_signed) return usual;
  const Node is_one = graph_.equal(base, one);
  const Node is_minus_one = expression.type->is_signed ? graph_.equal(base, graph_.ones(width)) : is_one;
  const Node unit = graph_.select(graph_.slice(exponent, 0, 1), base, one);
  const Node defined = graph_.select(graph_.either(is_one, is_minus_one), unit, graph_.zeros(width));
  const Node inverse = graph_.select(graph_.any(base), defined, graph_.undefined(width, expression.place));
  return graph_.select(graph_.less(exponent, graph_.zeros(graph_.width(exponent)), true), inverse, usual);
}

Node Interpreter::conditional(const Expression& expression) {
  const Node condition = truth_of(*expression.operands[0]);
  if (const std::optional<std::uint64_t> known = graph_.constant_value(condition))
    return evaluate(*expression.operands[*known != 0 ? 1 : 2]);
  if (!expression.type->has_bits()) return unsupported(expression, "a choice between values of this type");
  Node then = kNoNode;
  Node otherwise = kNoNode;
  branch(
      condition, [&] { then = evaluate(*expression.operands[1]); },
      [&] { otherwise = evaluate(*expression.operands[2]); });
  return graph_.select(condition, then, otherwise);
}

Node Interpreter::conversion(const Expression& expression) {
  const Expression& operand = *expression.operands[0];
  const DataType& type = *expression.type;
  if (operand.type->kind == DataType::Kind::Real && type.has_bits()) return rounded(real_of(operand), expression);
  // These have the width of their context, as in SymbiYosys.
  if (operand.kind == Expression::Kind::SystemCall && operand.text.starts_with("$any") && type.has_bits()) {
    if (const std::optional<Node> value = formal_function(operand, type.width)) return *value;
  }
  const Node value = evaluate(operand);
  if (type.kind == DataType::Kind::String) return value;
  if (!type.has_bits()) return unsupported(expression, "a value of this type");
  if (!type.labels.empty() && type.width > operand.type->width && operand.takes_width_from_context())
    return graph_.unsupported(
        type.width, {expression.place,
                     "tools differ on the width of the operators in a cast to a wider enum; add a cast to that width"});
  if (operand.kind == Expression::Kind::Stream && graph_.width(value) < type.width)
    return graph_.concatenate({graph_.zeros(type.width - graph_.width(value)), value});
  if (operand.type->is_signed && !type.is_signed && expression.cause == Expression::Cause::Context)
    return converted(graph_.resize(value, type.width, false), *operand.type, type);
  return converted(value, *operand.type, type);
}

Node Interpreter::converted(Node value, const DataType& from, const DataType& to) {
  value = graph_.resize(value, to.width, from.is_signed);
  if (to.is_four_state || !from.is_four_state || !to.is_packed) return value;
  // A two-state type turns a written x or z into 0.
  std::vector<Node> bits;
  for (Width bit = 0; bit < to.width; ++bit) {
    const char digit = graph_.digit({value, bit});
    if (digit == 'x' || digit == 'z') bits.resize(to.width, kNoNode);
    if (digit == 'x' || digit == 'z') bits[bit] = graph_.truth(false);
  }
  for (Width bit = 0; bit < bits.size(); ++bit)
    bits[bit] = bits[bit] != kNoNode ? bits[bit] : graph_.slice(value, bit, 1);
  return bits.empty() ? value : graph_.concatenate(bits);
}

}  // namespace hypersafe::verilog
