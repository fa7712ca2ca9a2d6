#include "formats/autohyper/program_builder.hpp"
#include "formats/readers.hpp"
#include "formats/x3.hpp"

namespace hypersafe {
namespace {

namespace x3 = grammar::x3;
using grammar::act;
using grammar::Nested;
using grammar::Terminal;
using grammar::token;

struct Parse : ProgramBuilder {
  using ProgramBuilder::ProgramBuilder;

  Value pop_number() {
    const Value number = numbers.back();
    numbers.pop_back();
    return number;
  }

  /// Takes a name if `follower` comes after it.
  bool take_target(char follower) {
    if (!scanner.after(scanner.peek_name().size()).starts_with(follower) || !scanner.take_name()) return false;
    target = scanner.last();
    return scanner.take(1);
  }

  std::vector<Value> numbers;
  Span target;
};

const x3::rule<class ExpressionTag> expression = "an expression";
const x3::rule<class UnaryTag> unary = "an expression";
const x3::rule<class StatementTag> statement = "a statement";
const x3::rule<class ConditionalTag> conditional = "a condition";

constexpr auto semicolon = token("';'");
constexpr auto number = Terminal("a number", [](Parse& p) {
  const std::optional<Value> value = p.scanner.take_number();
  if (value) p.numbers.push_back(*value);
  return value.has_value();
});

const auto unary_def =
    (token("'!'") > Nested(unary) > act(&Parse::negate)) |
    (number > token("'*'") > Nested(expression) > act([](Parse& p) { p.repeat(p.pop_number()); })) |
    (token("'('") > Nested(expression) > token("')'")) |
    (token("'true'") > act([](Parse& p) { p.push_constant(true); })) |
    (token("'false'") > act([](Parse& p) { p.push_constant(false); })) |
    (Terminal("a name", [](Parse& p) { return p.scanner.take_name(); }) > act(&Parse::push_variable));
const auto ands = *(token("'&'") > unary > act([](Parse& p) { p.combine(Op::And); }));
const auto ors = ands >> *(token("'|'") > unary > ands > act([](Parse& p) { p.combine(Op::Or); }));
const auto operators = ors >> *(token("'@'") > unary > ors > act(&Parse::concatenate));
const auto same_number = act([](Parse& p) { p.numbers.push_back(p.numbers.back()); });
// A slice takes everything to its left.
const auto slice = token("'['") > number > ((token("','") > number) | same_number) > token("']'") > act([](Parse& p) {
                     const Value last = p.pop_number();
                     p.slice(p.pop_number(), last);
                   });
const auto expression_def = unary >> operators >> *(slice > operators);

const auto block = x3::eps > token("'{'") > *Nested(statement) > token("'}'");
const auto condition = expression >> act([](Parse& p) { p.test(false); });
const auto otherwise = (token("'elif'") > Nested(conditional)) | (token("'else'") > block) | act(&Parse::skip);
const auto conditional_def = ((token("'*'") >> act([](Parse& p) { p.test(true); })) | condition) > block >
                             act(&Parse::begin_else) > otherwise > act(&Parse::end_if);
const auto assigned = (token("'*'") >> act([](Parse& p) { p.assign(p.target, true); })) |
                      (x3::eps > expression > act([](Parse& p) { p.assign(p.target, false); }));
const auto statement_def =
    (Terminal("", [](Parse& p) { return p.take_target('='); }) > assigned > semicolon) |
    (token("'SKIP'") > act(&Parse::skip) > semicolon) | (token("'if'") > conditional) |
    (token("'while'") > expression > act([](Parse& p) { p.test(false); }) > block > act(&Parse::end_while)) |
    (token("'{'") > *Nested(statement) > token("'}'"));

BOOST_SPIRIT_DEFINE(expression, unary, statement, conditional)

const auto declaration = Terminal("", [](Parse& p) { return p.take_target(':'); }) > number >
                         act([](Parse& p) { p.declare(p.target, p.pop_number()); }) > semicolon;
const auto program_file = *declaration > *statement > grammar::end_of_file("a statement");

}  // namespace

Model read_boolean_program(Context& context, const SourceFile& file) {
  Parse parse(context, file);
  grammar::run(program_file, parse);
  return parse.finish();
}

}  // namespace hypersafe
