#include <fmt/core.h>

#include "base/collections.hpp"
#include "base/layout.hpp"
#include "formats/smv/operators.hpp"

namespace hypersafe::smv {
namespace {

using namespace std::string_view_literals;

constexpr std::array kFunctions{"abs"sv,    "bool"sv,  "count"sv,  "extend"sv,   "floor"sv,   "max"sv,
                                "min"sv,    "next"sv,  "resize"sv, "signed"sv,   "sizeof"sv,  "swconst"sv,
                                "toBool"sv, "toInt"sv, "toint"sv,  "unsigned"sv, "uwconst"sv, "word1"sv};

}  // namespace

unsigned Operators::word_width(const Span& span, Value width) {
  if (width < 1 || width > 64) throw Error(span, fmt::format("a word has 1 to 64 bits, not {}", width));
  return static_cast<unsigned>(width);
}

Term Operators::resize(const Term& word, unsigned width) {
  const Type type{word.type.kind, width};
  if (type.kind == Type::Unsigned || width >= word.type.width) return this->word(type, word.value);
  // A signed word keeps its sign bit as it shrinks.
  const auto kept = static_cast<Value>(low_mask(width - 1));
  const ExprId low_bits = exprs_.make(Op::BitAnd, word.value, exprs_.constant(kept));
  const ExprId is_negative = exprs_.less(word.value, exprs_.constant(0));
  return {type, exprs_.ite(is_negative, exprs_.make(Op::Add, low_bits, exprs_.constant(~kept)), low_bits), {}};
}

std::optional<Term> Operators::cast(std::string_view function, const Node& node, const Term& argument) {
  const Type type = argument.type;
  const ExprId value = argument.value;
  const ExprId zero = exprs_.constant(0);
  if ((function == "toint" || function == "toInt") && (!type.is_enumerable() || type == kInteger)) {
    const ExprId too_large = type == Type{Type::Unsigned, 64} ? exprs_.less(value, zero) : kFalse;
    return Term{kInteger, unless(too_large, node.span, "the result does not fit in 64 bits", value), {}};
  }
  if ((function == "bool" || function == "toBool") && (type == kBoolean || type == kInteger || type.width == 1)) {
    return Term{kBoolean, exprs_.negate(exprs_.equal(value, zero)), {}};
  }
  if (function == "word1" && type == kBoolean) return Term{{Type::Unsigned, 1}, value, {}};
  if (function == "signed" && type.is_word()) return word({Type::Signed, type.width}, value);
  if (function == "unsigned" && type.is_word()) return word({Type::Unsigned, type.width}, value);
  if (function == "sizeof" && type.is_word()) return Term{kInteger, exprs_.constant(type.width), {}};
  if (function == "floor" && type == kInteger) return argument;
  if (function == "abs" && (type == kInteger || type.kind == Type::Signed)) {
    const ExprId negated = type == kInteger ? checked(node, Op::Subtract, zero, value)
                                            : word(type, exprs_.make(Op::Subtract, zero, value)).value;
    return Term{type, exprs_.ite(exprs_.less(value, zero), negated, value), {}};
  }
  return {};
}

std::optional<Term> Operators::sized(std::string_view function, const Node& node, const Term& first,
                                     const Term& second) {
  const Type type = first.type;
  if ((function == "min" || function == "max") && type == second.type && (type == kInteger || type.is_word())) {
    const ExprId ascending = less(type, first.value, second.value);
    const ExprId picks_first = function == "min" ? ascending : exprs_.negate(ascending);
    return Term{type, exprs_.ite(picks_first, first.value, second.value), {}};
  }
  if (function == "resize" && type.is_word()) return resize(first, word_width(node.span, constant(node.span, second)));
  if (function == "extend" && type.is_word()) {
    const Value added = constant(node.span, second);
    if (added < 0) throw Error(node.span, "'extend' cannot remove bits; use 'resize'");
    return resize(first, word_width(node.span, std::min<Value>(added, INT32_MAX) + type.width));
  }
  if (function == "uwconst" || function == "swconst") {
    const Type result{function[0] == 'u' ? Type::Unsigned : Type::Signed,
                      word_width(node.span, constant(node.span, second))};
    const Value value = constant(node.span, first);
    if (!result.word_range().contains(value) || (result.kind == Type::Unsigned && value < 0)) {
      throw Error(node.span, fmt::format("{} does not fit in {}", value, result.name()));
    }
    return Term{result, first.value, {}};
  }
  return {};
}

Term Operators::call(const Node& node, std::string_view function, std::span<const Term> arguments) {
  if (!contains(kFunctions, function)) {
    NearestName nearest(function);
    for (const std::string_view known : kFunctions) nearest.consider(known);
    throw Error(node.span, fmt::format("'{}' is not a function{}", function, nearest.hint()));
  }
  const auto all = [&](auto test) { return std::all_of(arguments.begin(), arguments.end(), test); };
  std::optional<Term> result;
  if (all([](const Term& term) { return !term.is_set(); })) {
    if (function == "count" && all([](const Term& term) { return term.type == kBoolean; })) {
      result = Term{kInteger, exprs_.constant(0), {}};
      for (const Term& term : arguments) result->value = exprs_.make(Op::Add, result->value, term.value);
    } else if (arguments.size() == 1) {
      result = cast(function, node, arguments[0]);
    } else if (arguments.size() == 2) {
      result = sized(function, node, arguments[0], arguments[1]);
    }
  }
  if (result) return *result;
  std::string given;
  for (const Term& term : arguments.first(std::min<std::size_t>(arguments.size(), 8))) {
    given += (given.empty() ? "" : ", ") + describe(term);
  }
  throw Error(node.span, fmt::format("'{}' cannot take ({})", function, given));
}

}  // namespace hypersafe::smv
