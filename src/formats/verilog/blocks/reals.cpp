// The part of Interpreter for real numbers, which can only be constants.
#include <cmath>

#include "base/deep_stack.hpp"
#include "formats/verilog/blocks/interpreter.hpp"

namespace hypersafe::verilog {

std::optional<double> Interpreter::real_of(const Expression& expression) {
  using Kind = Expression::Kind;
  if (expression.real) return expression.real;
  if (expression.type->has_bits()) {
    const std::optional<Value> integer = integer_of(expression);
    if (!integer || (*integer < 0 && (!expression.type->is_signed || expression.type->width > 64))) return {};
    return static_cast<double>(*integer);
  }
  if (expression.type->kind != DataType::Kind::Real) return {};
  const auto operand = [&](std::size_t index) {
    return with_enough_stack([&] { return real_of(*expression.operands[index]); });
  };
  switch (expression.kind) {
    case Kind::Name:
      return expression.symbol != nullptr && expression.symbol->kind == Symbol::Kind::Constant &&
                     expression.symbol->value != nullptr
                 ? expression.symbol->value->real
                 : std::nullopt;
    case Kind::Conversion: return operand(0);
    case Kind::SystemCall: return real_of_call(expression);
    case Kind::Conditional: {
      const std::optional<std::uint64_t> condition = graph_.constant_value(truth_of(*expression.operands[0]));
      return condition ? operand(*condition != 0 ? 1 : 2) : std::nullopt;
    }
    case Kind::Unary:
    case Kind::Binary: break;
    default: return {};
  }
  const std::optional<double> a = operand(0);
  const std::optional<double> b = expression.kind == Kind::Binary ? operand(1) : a;
  if (!a || !b) return {};
  switch (expression.op) {
    case Operator::Plus: return a;
    case Operator::Minus: return -*a;
    case Operator::Add: return *a + *b;
    case Operator::Subtract: return *a - *b;
    case Operator::Multiply: return *a * *b;
    case Operator::Divide: return *b != 0 ? std::optional(*a / *b) : std::nullopt;
    case Operator::Power: return std::pow(*a, *b);
    default: return {};
  }
}

std::optional<double> Interpreter::real_of_call(const Expression& expression) {
  using Function = double (*)(double);
  static const std::map<std::string_view, Function> kFunctions{{"$itor", [](double x) { return x; }},
                                                               {"$ceil", [](double x) { return std::ceil(x); }},
                                                               {"$floor", [](double x) { return std::floor(x); }},
                                                               {"$sqrt", [](double x) { return std::sqrt(x); }},
                                                               {"$exp", [](double x) { return std::exp(x); }},
                                                               {"$ln", [](double x) { return std::log(x); }},
                                                               {"$log10", [](double x) { return std::log10(x); }},
                                                               {"$sin", [](double x) { return std::sin(x); }},
                                                               {"$cos", [](double x) { return std::cos(x); }},
                                                               {"$tan", [](double x) { return std::tan(x); }},
                                                               {"$atan", [](double x) { return std::atan(x); }}};
  const std::optional<double> first = expression.operands.empty() ? std::nullopt : real_of(*expression.operands[0]);
  if (!first) return {};
  if (const auto function = kFunctions.find(expression.text); function != kFunctions.end())
    return function->second(*first);
  const std::optional<double> second = expression.text == "$pow" ? real_of(*expression.operands.back()) : std::nullopt;
  return second ? std::optional(std::pow(*first, *second)) : std::nullopt;
}

Node Interpreter::rounded(std::optional<double> real, const Expression& expression) {
  constexpr double kLargest = 0x1p62;
  if (!real || !(std::abs(*real) < kLargest))
    return unsupported(expression, "a real number that is no constant, or is huge");
  return graph_.resize(graph_.constant(static_cast<std::uint64_t>(std::llround(*real)), 64), expression.type->width,
                       true);
}

Node Interpreter::compare_reals(const Expression& expression) {
  const std::optional<double> a = real_of(*expression.operands[0]);
  const std::optional<double> b = real_of(*expression.operands[1]);
  if (!a || !b) return rounded({}, expression);
  switch (expression.op) {
    case Operator::Equal:
    case Operator::Identical: return graph_.truth(*a == *b);
    case Operator::Less: return graph_.truth(*a < *b);
    case Operator::AtMost: return graph_.truth(*a <= *b);
    case Operator::Greater: return graph_.truth(*a > *b);
    case Operator::AtLeast: return graph_.truth(*a >= *b);
    default: return graph_.truth(*a != *b);
  }
}

}  // namespace hypersafe::verilog
