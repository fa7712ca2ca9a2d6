// The part of CodeReader that reads expressions.
#include <fmt/core.h>

#include "base/deep_stack.hpp"
#include "formats/verilog/slang/code_reader.hpp"
#include "formats/verilog/slang/constants.hpp"

namespace hypersafe::verilog {
namespace {

const std::unordered_map<std::string_view, Operator> kUnaryOperators{{"Plus", Operator::Plus},
                                                                     {"Minus", Operator::Minus},
                                                                     {"BitwiseNot", Operator::Invert},
                                                                     {"LogicalNot", Operator::Not},
                                                                     {"BitwiseAnd", Operator::All},
                                                                     {"BitwiseOr", Operator::Any},
                                                                     {"BitwiseXor", Operator::Parity},
                                                                     {"BitwiseNand", Operator::NotAll},
                                                                     {"BitwiseNor", Operator::NotAny},
                                                                     {"BitwiseXnor", Operator::NotParity},
                                                                     {"Preincrement", Operator::PreIncrement},
                                                                     {"Predecrement", Operator::PreDecrement},
                                                                     {"Postincrement", Operator::PostIncrement},
                                                                     {"Postdecrement", Operator::PostDecrement}};

const std::unordered_map<std::string_view, Operator> kBinaryOperators{
    {"Add", Operator::Add},
    {"Subtract", Operator::Subtract},
    {"Multiply", Operator::Multiply},
    {"Divide", Operator::Divide},
    {"Mod", Operator::Modulo},
    {"Power", Operator::Power},
    {"BinaryAnd", Operator::And},
    {"BinaryOr", Operator::Or},
    {"BinaryXor", Operator::Xor},
    {"BinaryXnor", Operator::Xnor},
    {"LogicalShiftLeft", Operator::ShiftLeft},
    {"ArithmeticShiftLeft", Operator::ShiftLeft},
    {"LogicalShiftRight", Operator::ShiftRight},
    {"ArithmeticShiftRight", Operator::ShiftRightArithmetic},
    {"Equality", Operator::Equal},
    {"Inequality", Operator::Unequal},
    {"CaseEquality", Operator::Identical},
    {"CaseInequality", Operator::NotIdentical},
    {"WildcardEquality", Operator::Matches},
    {"WildcardInequality", Operator::NotMatches},
    {"LessThan", Operator::Less},
    {"LessThanEqual", Operator::AtMost},
    {"GreaterThan", Operator::Greater},
    {"GreaterThanEqual", Operator::AtLeast},
    {"LogicalAnd", Operator::Both},
    {"LogicalOr", Operator::Either},
    {"LogicalImplication", Operator::Implies},
    {"LogicalEquivalence", Operator::Equivalent}};

/// It stands for the bytes of slang's output that were no UTF-8.
constexpr std::string_view kLostCharacter = "\uFFFD";

}  // namespace

std::string words_for(std::string_view kind) {
  std::string words;
  for (const char letter : kind) {
    const bool is_capital = letter >= 'A' && letter <= 'Z';
    if (is_capital && !words.empty()) words += ' ';
    words += is_capital ? static_cast<char>(letter - 'A' + 'a') : letter;
  }
  return words;
}

const Symbol* CodeReader::symbol_at(Json json, std::string_view key) const {
  const auto found = symbols.find(address_in(text_at(json, key)));
  return found == symbols.end() ? nullptr : found->second;
}

const Expression* CodeReader::expression_at(Json json, std::string_view key) {
  const std::optional<Json> own = optional_at(json, key);
  return own ? expression(*own) : nullptr;
}

const Expression* CodeReader::expression(Json json) {
  const std::string_view kind = text_at(json, "kind");
  if (kind == "MinTypMax") return with_enough_stack([&] { return expression(json["selected"]); });
  if (tree_.expressions.size() % 4096 == 0) budget_.check();
  Expression& own = tree_.expressions.emplace_back();
  own.place = place_of(json, files_);
  own.type = types_.read(text_at(json, "type"));
  with_enough_stack([&] {
    fill(own, json, kind);
    return true;
  });
  const auto inherit_from = [&](const Expression* part) {
    own.has_effects |= part->has_effects;
    own.is_misfolded |= part->is_misfolded;
  };
  for (const Expression* operand : own.operands) inherit_from(operand);
  for (const Expression::Setter& setter : own.setters) inherit_from(setter.value);
  own.is_misfolded |= kind.ends_with("AssignmentPattern") && own.type->is_signed;
  if (const std::string_view known = optional_text_at(json, "constant"); !known.empty() && !own.is_misfolded)
    set_constant(own, known);
  return &own;
}

const Expression* CodeReader::constant(std::string_view text, const DataType* type, const Place& place) {
  Expression& own = tree_.expressions.emplace_back(Expression{.kind = Expression::Kind::Literal, .type = type});
  own.place = place;
  set_constant(own, text);
  return &own;
}

void CodeReader::set_constant(Expression& expression, std::string_view text) {
  if (expression.type->kind == DataType::Kind::Real) {
    if (double real = 0; std::from_chars(text.begin(), text.end(), real).ec == std::errc()) expression.real = real;
    return;
  }
  std::optional<std::string> digits = digits_of_constant(text);
  if (!digits || text.find(kLostCharacter) != text.npos) return;
  const bool is_string = expression.type->kind == DataType::Kind::String;
  // An empty string is a NUL, as in Verilog, so that every constant has digits.
  if (is_string && digits->empty()) digits->assign(8, '0');
  if (is_string || digits->size() == expression.type->width) expression.digits = std::move(*digits);
}

void CodeReader::add_operands(Expression& expression, Json json, std::initializer_list<std::string_view> keys) {
  for (const std::string_view key : keys) expression.operands.push_back(this->expression(json[key]));
}

void CodeReader::add_operand_list(Expression& expression, Json json, std::string_view key) {
  for (const Json operand : list_at(json, key)) expression.operands.push_back(this->expression(operand));
}

void CodeReader::make_unsupported(Expression& expression, Json json, std::string what) {
  expression.kind = Expression::Kind::Unsupported;
  expression.text = std::move(what);
  expression.operands.clear();
  std::vector<const Statement*> checks;
  for (const auto [key, value] : simdjson::dom::object(json)) find_effects(value, expression.operands, checks);
}

void CodeReader::fill(Expression& expression, Json json, std::string_view kind) {
  using Kind = Expression::Kind;
  const auto become = [&](Kind own, std::initializer_list<std::string_view> keys) {
    expression.kind = own;
    add_operands(expression, json, keys);
  };
  if (kind == "NamedValue" || kind == "HierarchicalValue") return fill_name(expression, json);
  if (kind == "Conversion") return fill_conversion(expression, json);
  if (kind == "UnaryOp" || kind == "BinaryOp") return fill_operator(expression, json);
  if (kind == "ElementSelect" || kind == "RangeSelect") return fill_part(expression, json);
  if (kind == "Assignment") return fill_assignment(expression, json);
  if (kind == "EmptyArgument") return become(Kind::Result, {});
  if (kind == "LValueReference") return become(Kind::OldValue, {});
  if (kind == "UnboundedLiteral") return become(Kind::Unbounded, {});
  if (kind == "Call") return fill_call(expression, json);
  if (std::optional<std::vector<Event>> clock =
          kind == "ClockingEvent" ? events(json["timingControl"]) : std::nullopt) {
    expression.sequence = &tree_.temporals.emplace_back(Temporal{.clock = std::move(*clock)});
    return become(Kind::Clock, {});
  }
  if (kind == "Streaming") return fill_stream(expression, json);
  if (kind == "StructuredAssignmentPattern") return fill_pattern(expression, json);
  if (kind == "ValueRange" && text_at(json, "rangeKind") == "Simple") return become(Kind::Between, {"left", "right"});

  if (kind == "IntegerLiteral" || kind == "UnbasedUnsizedIntegerLiteral") {
    become(kind == "IntegerLiteral" ? Kind::Literal : Kind::Fill, {});
    set_constant(expression, text_at(json, "value"));
  } else if (kind == "RealLiteral") {
    become(Kind::Literal, {});
    expression.real = json["value"].get_double();
  } else if (kind == "StringLiteral" && text_at(json, "literal").find(kLostCharacter) == std::string_view::npos) {
    become(Kind::Literal, {});
    expression.digits = digits_of_string(text_at(json, "literal"));
    expression.digits.resize(std::min<Width>(expression.type->width, expression.digits.size() + 8), '0');
  } else if (kind == "MemberAccess") {
    become(Kind::Member, {"value"});
    expression.text = name_in(text_at(json, "member"));
    const DataType& whole = *expression.operands[0]->type;
    expression.is_misfolded = whole.kind == DataType::Kind::Union && whole.is_signed != expression.type->is_signed;
  } else if (kind == "Concatenation" || kind == "SimpleAssignmentPattern") {
    become(Kind::Concatenation, {});
    add_operand_list(expression, json, kind == "Concatenation" ? "operands" : "elements");
  } else if (kind == "Replication") {
    become(Kind::Replication, {"concat"});
  } else if (kind == "ReplicatedAssignmentPattern") {
    become(Kind::Replication, {});
    add_operand_list(expression, json, "elements");
  } else if (kind == "Inside") {
    become(Kind::Inside, {"left"});
    add_operand_list(expression, json, "rangeList");
  } else if (const std::vector<Json> tests = list_at(json, "conditions");
             kind == "ConditionalOp" && tests.size() == 1 && !optional_at(tests[0], "pattern")) {
    add_operands(expression, tests[0], {"expr"});
    become(Kind::Conditional, {"left", "right"});
  } else {
    make_unsupported(expression, json, fmt::format("this {} expression", words_for(kind)));
  }
}

void CodeReader::fill_name(Expression& expression, Json json) {
  expression.kind = Expression::Kind::Name;
  expression.symbol = symbol_at(json, "symbol");
  if (expression.symbol == nullptr) expression.text = name_in(text_at(json, "symbol"));
  const bool is_constant = expression.symbol != nullptr && expression.symbol->kind == Symbol::Kind::Constant;
  expression.is_misfolded =
      is_constant && expression.symbol->value != nullptr && expression.symbol->value->is_misfolded;
}

void CodeReader::fill_operator(Expression& expression, Json json) {
  const bool is_unary = text_at(json, "kind") == "UnaryOp";
  const auto& operators = is_unary ? kUnaryOperators : kBinaryOperators;
  const auto found = operators.find(text_at(json, "op"));
  if (found == operators.end()) return make_unsupported(expression, json, "this operator");
  expression.kind = is_unary ? Expression::Kind::Unary : Expression::Kind::Binary;
  expression.op = found->second;
  expression.has_effects = is_unary && expression.op >= Operator::PreIncrement;
  is_unary ? add_operands(expression, json, {"operand"}) : add_operands(expression, json, {"left", "right"});
  if (expression.has_effects) mark_assigned(json["operand"]);
}

void CodeReader::mark_assigned(Json target) {
  while (const std::optional<Json> whole = optional_at(target, "value")) target = *whole;
  const auto symbol = symbols.find(address_in(optional_text_at(target, "symbol")));
  if (symbol != symbols.end()) symbol->second->is_assigned = true;
  for (const Json part : list_at(target, "operands")) mark_assigned(part);
  for (const Json part : list_at(target, "streams")) mark_assigned(part["operand"]);
}

// The tree does not say why a value is converted. But a conversion that slang adds has the very place of its operand.
void CodeReader::fill_conversion(Expression& expression, Json json) {
  expression.kind = Expression::Kind::Conversion;
  add_operands(expression, json, {"operand"});
  const Expression& operand = *expression.operands[0];
  const Place& place = expression.place;
  if (place != operand.place) expression.cause = Expression::Cause::TypeCast;
  const bool widens = operand.type->is_signed && expression.type->width > operand.type->width &&
                      !operand.digits.ends_with('0') && (!expression.type->is_signed || operand.type->has_unclear_sign);
  if (!widens && !operand.is_misfolded) return;
  tree_.doubtful_conversions.push_back(&expression);
  const std::string_view type = text_at(json, "type");
  const std::string_view source = place.span().text();
  const std::string_view start = source.substr(std::min(source.find_first_not_of("( \t\n"), source.size()));
  const bool is_nameless = type.starts_with("logic") || type.starts_with("bit") || type.starts_with("reg");
  if (place != operand.place && is_nameless && !start.starts_with("signed"))
    expression.cause = Expression::Cause::SizeCast;
  if (start.starts_with('`') && (place == operand.place || operand.is_misfolded)) tree_.hidden_cast = &expression;
}

// A part of a packed array is unsigned, unless it is an element of a named type.
void CodeReader::fill_part(Expression& expression, Json json) {
  const std::string_view form = optional_text_at(json, "selectionKind");
  expression.kind = form.empty()            ? Expression::Kind::Element
                    : form == "IndexedUp"   ? Expression::Kind::SliceUp
                    : form == "IndexedDown" ? Expression::Kind::SliceDown
                                            : Expression::Kind::Slice;
  form.empty() ? add_operands(expression, json, {"value", "selector"})
               : add_operands(expression, json, {"value", "left", "right"});
  const bool is_named = form.empty() && (address_in(text_at(json, "type")) != 0 || !expression.type->members.empty());
  expression.is_wrongly_signed = expression.type->is_signed && expression.operands[0]->type->is_packed && !is_named;
  expression.is_misfolded = expression.is_wrongly_signed;
}

void CodeReader::fill_assignment(Expression& expression, Json json) {
  expression.kind = Expression::Kind::Assignment;
  expression.has_effects = true;
  expression.is_nonblocking = flag_at(json, "isNonBlocking");
  if (optional_at(json, "op")) expression.op = Operator::Add;
  add_operands(expression, json, {"left", "right"});
  mark_assigned(json["left"]);
  const std::optional<Json> timing = optional_at(json, "timingControl");
  expression.has_delay = timing.has_value();
  if (!timing || text_at(*timing, "kind") == "Delay") return;
  expression.operands = {&tree_.expressions.emplace_back(expression)};
  expression.kind = Expression::Kind::Unsupported;
  expression.text = "an assignment that waits for an event";
}

void CodeReader::fill_call(Expression& expression, Json json) {
  const std::string_view callee = text_at(json, "subroutine");
  const bool is_builtin = address_in(callee) == 0;
  if (optional_at(json, "iterExpr")) return make_unsupported(expression, json, "a method with a 'with' clause");
  if (const std::vector<Json> arguments = list_at(json, "arguments");
      callee == "triggered" && arguments.size() == 1 && text_at(arguments[0], "kind") == "AssertionInstance" &&
      list_at(arguments[0], "localVars").empty()) {
    expression.kind = Expression::Kind::Triggered;
    expression.sequence = temporal(arguments[0]["body"]);
    return;
  }
  expression.kind = is_builtin ? Expression::Kind::SystemCall : Expression::Kind::Call;
  expression.text = name_in(callee);
  expression.has_effects = !is_builtin;
  if (!is_builtin) expression.symbol = symbol_at(json, "subroutine");
  expression.is_misfolded = expression.symbol != nullptr && expression.symbol->is_misfolded;
  add_operand_list(expression, json, "arguments");
}

void CodeReader::fill_stream(Expression& expression, Json json) {
  expression.kind = Expression::Kind::Stream;
  expression.slice_width = json["sliceSize"];
  for (const Json stream : list_at(json, "streams")) {
    add_operands(expression, stream, {"operand"});
    if (optional_at(stream, "withExpr")) expression.text = "a stream with a 'with' clause";
  }
}

void CodeReader::fill_pattern(Expression& expression, Json json) {
  expression.kind = Expression::Kind::Pattern;
  if (std::optional<Json> value = optional_at(json, "defaultSetter")) {
    // A default that is a pattern itself has no type yet, so slang marks it as invalid.
    if (text_at(*value, "kind") == "Invalid") value = (*value)["child"];
    expression.setters.push_back({this->expression(*value)});
  }
  for (const Json setter : list_at(json, "typeSetters"))
    expression.setters.push_back(
        {.value = this->expression(setter["expr"]), .type = types_.read(text_at(setter, "type"))});
  for (const Json setter : list_at(json, "memberSetters"))
    expression.setters.push_back(
        {.value = this->expression(setter["expr"]), .member = std::string(name_in(text_at(setter, "member")))});
  for (const Json setter : list_at(json, "indexSetters")) {
    const Expression* const index = this->expression(setter["index"]);
    expression.setters.push_back({this->expression(setter["expr"]), index});
    expression.is_misfolded |= expression.type->range.left > expression.type->range.right;
  }
}

}  // namespace hypersafe::verilog
