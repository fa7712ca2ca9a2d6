#include <charconv>

#include "base/collections.hpp"
#include "formats/smv/tree_builder.hpp"
#include "formats/x3.hpp"
#include "spec/dialect.hpp"
#include "spec/groupings.hpp"

namespace hypersafe::spec {
namespace {

namespace x3 = grammar::x3;
using namespace std::string_view_literals;
using grammar::act;
using grammar::Nested;
using grammar::Terminal;
using grammar::token;
using smv::Kind;
using smv::Operator;

constexpr auto kLeft = Operator::Grouping::Left;
constexpr auto kRight = Operator::Grouping::Right;
constexpr auto kAlone = Operator::Grouping::None;

struct Operators {
  std::vector<Operator> prefixes;
  std::vector<Operator> infixes;
};

std::vector<Operator> temporal_prefixes(std::string_view negation) {
  return {{negation, Kind::Not, 9},
          {"X", Kind::Temporal, 9, kLeft, Connective::Next},
          {"F", Kind::Temporal, 9, kLeft, Connective::Eventually},
          {"G", Kind::Temporal, 9, kLeft, Connective::Always}};
}

const Operators kAutoHyperFormula{temporal_prefixes("!"),
                                  {{"U", Kind::Temporal, 5, kLeft, Connective::Until},
                                   {"W", Kind::Temporal, 5, kLeft, Connective::WeakUntil},
                                   {"M", Kind::Temporal, 5, kLeft, Connective::StrongRelease},
                                   {"R", Kind::Temporal, 5, kLeft, Connective::Release},
                                   {"&", Kind::And, 4},
                                   {"|", Kind::Or, 3},
                                   {"->", Kind::Implies, 2},
                                   {"<->", Kind::Iff, 1, kAlone},
                                   {"xor", Kind::Xor, 1, kAlone}}};

const Operators kAutoHyperAtom{{{"-", Kind::Minus, 8}, {"!", Kind::Not, 3}},
                               {{"*", Kind::Times, 7},
                                {"+", Kind::Plus, 6},
                                {"-", Kind::Subtract, 5},
                                {"=", Kind::Equal, 4},
                                {"!=", Kind::NotEqual, 4},
                                {"<=", Kind::AtMost, 4},
                                {">=", Kind::AtLeast, 4},
                                {"<", Kind::Less, 4},
                                {">", Kind::Greater, 4},
                                {"&", Kind::And, 2},
                                {"|", Kind::Or, 1}}};

const Operators kHyperQB{temporal_prefixes("~"),
                         {{"R", Kind::Temporal, 6, kRight, Connective::Release},
                          {"U", Kind::Temporal, 5, kRight, Connective::Until},
                          {"&", Kind::And, 4, kRight},
                          {"|", Kind::Or, 3, kRight},
                          {"->", Kind::Implies, 2, kRight},
                          {"=", Kind::Equal, 1, kRight}}};

/// Both peers read an operator letter even where more letters follow, as in `GF`.
std::size_t operator_or_word_length(std::string_view text) {
  const bool is_operator = !text.empty() && contains("XFGUWMR"sv, text[0]) && !text.starts_with("Forall");
  return is_operator ? 1 : plain_name_length(text);
}

std::size_t dotted_name_length(std::string_view text) {
  if (text.empty() || !is_letter(text[0])) return 0;
  const auto* end = std::find_if(text.begin(), text.end(), [](char c) { return !is_word_character(c) && c != '.'; });
  return static_cast<std::size_t>(end - text.begin());
}

struct Parse {
  Parse(const SourceFile& file, const Operators& table, IsDeclared declared)
      : scanner(file, operator_or_word_length), builder(scanner), operators(&table), is_declared(std::move(declared)) {}

  Error expected(std::string_view what) const { return scanner.expected(what); }
  bool is_hyperqb() const { return operators == &kHyperQB; }

  bool take_name(std::size_t length) {
    if (!scanner.take(length)) return false;
    builder.leaf(Kind::Name);
    return true;
  }
  bool take_trace() { return take_name(plain_name_length(scanner.rest())); }

  bool take_quantifier() {
    if (!is_hyperqb() && (scanner.sees("A") || scanner.sees("E"))) {
      throw Error(scanner.upcoming(), "quantifiers over propositions (HyperQPTL) are not supported");
    }
    const bool universal = scanner.take(is_hyperqb() ? "Forall" : "forall");
    if (!universal && !scanner.take(is_hyperqb() ? "Exists" : "exists")) return false;
    if (property.quantifiers.empty()) property.span = scanner.last();
    property.quantifiers.push_back({universal});
    return true;
  }

  bool take_trajectory() {
    if (!is_hyperqb() || !(scanner.sees("A") || scanner.sees("E"))) return false;
    const std::size_t length = plain_name_length(scanner.after(1));
    if (length == 0) return false;
    const bool is_universal = scanner.sees("A");
    scanner.take(1);
    scanner.take(length);
    property.trajectories.push_back({is_universal, scanner.last().text()});
    return true;
  }

  /// Under trajectories, each atom names one.
  void take_trajectory_index() {
    if (property.trajectories.empty()) return;
    if (!scanner.take("[")) throw expected("a trajectory in brackets, as in x[A][t]");
    const std::string_view name = scanner.rest().substr(0, plain_name_length(scanner.rest()));
    const auto is_named = [&](const smv::TrajectorySyntax& trajectory) { return trajectory.name == name; };
    if (std::none_of(property.trajectories.begin(), property.trajectories.end(), is_named))
      throw expected("a quantified trajectory");
    scanner.take(name.size());
    if (!scanner.take("]")) throw expected("']'");
  }

  bool take_literal() {
    const std::string_view rest = scanner.rest();
    for (const std::string_view word :
         is_hyperqb() ? std::array{"FALSE"sv, "TRUE"sv} : std::array{"false"sv, "true"sv}) {
      if (rest.substr(0, dotted_name_length(rest)) != word) continue;
      scanner.take(word.size());
      builder.literal({Type::Boolean}, word.size() == 4 ? 1 : 0);
      return true;
    }
    if (is_hyperqb() && rest.starts_with("#b")) {
      Value bits = 0;
      const auto [end, error] = std::from_chars(rest.data() + 2, rest.data() + rest.size(), bits, 2);
      if (error != std::errc{}) throw Error(scanner.upcoming(), "'#b' needs 1 to 63 binary digits");
      scanner.take(static_cast<std::size_t>(end - rest.data()));
      builder.literal({Type::Integer}, bits);
      return true;
    }
    const std::optional<Value> number = scanner.take_number();
    const bool is_truth = operators == &kAutoHyperFormula && number <= 1;
    if (number) builder.literal({is_truth ? Type::Boolean : Type::Integer}, *number);
    return number.has_value();
  }

  /// HyperQB reads `GOAL[A]` as `G OAL[A]`, and so do we unless only `GOAL` is a name.
  bool take_prefix() {
    if (is_hyperqb()) {
      const std::string_view word = scanner.rest().substr(0, dotted_name_length(scanner.rest()));
      const bool is_name = !word.empty() && scanner.after(word.size()).starts_with('[') && is_declared(word) &&
                           !is_declared(word.substr(1));
      if (word == "FALSE" || is_name) return false;
    }
    return builder.take_prefix(operators->prefixes);
  }

  Scanner scanner;
  smv::TreeBuilder builder;
  const Operators* operators;
  IsDeclared is_declared;
  smv::PropertySyntax property;
};

const x3::rule<class ExpressionTag> expression = "a formula";
const x3::rule<class PrimaryTag> primary = "a formula";

constexpr auto open = act([](Parse& p) { p.builder.open(); });
constexpr auto open_postfix = act([](Parse& p) { p.builder.open_postfix(); });
constexpr auto close_parentheses = act([](Parse& p) { p.builder.close_parentheses(); });
constexpr auto close_index = act([](Parse& p) { p.builder.close(Kind::Index); });
constexpr auto trace = Terminal("a trace", &Parse::take_trace);

const auto quoted_name = Terminal("", [](Parse& p) {
  if (p.is_hyperqb() || !p.scanner.take_quoted()) return false;
  p.builder.leaf(Kind::Name);
  return true;
});
const auto dotted_name =
    Terminal("", [](Parse& p) { return p.is_hyperqb() && p.take_name(dotted_name_length(p.scanner.rest())); });
const auto open_brace = Terminal("", [](Parse& p) {
  if (p.operators != &kAutoHyperFormula || !p.scanner.take("{")) return false;
  p.operators = &kAutoHyperAtom;
  return true;
});
const auto close_brace = act([](Parse& p) { p.operators = &kAutoHyperFormula; });

const auto primary_def = Terminal("", &Parse::take_literal) |
                         (token("'('") > open > Nested(expression) > token("')'") > close_parentheses) |
                         (open_brace > open > Nested(expression) > token("'}'") > close_brace > close_parentheses) |
                         (quoted_name > open_postfix > token("'_'") > trace > close_index) |
                         (dotted_name > open_postfix > token("'['") > trace > token("']'") >
                          act(&Parse::take_trajectory_index) > close_index);
const auto operand = *Terminal("", &Parse::take_prefix) > primary;
const auto infix = Terminal("", [](Parse& p) { return p.builder.take_infix(p.operators->infixes); });
const auto expression_def = act([](Parse& p) { p.builder.begin_expression(); }) >> operand >> *(infix >> operand) >>
                            act([](Parse& p) { p.builder.end_expression(); });

BOOST_SPIRIT_DEFINE(expression, primary)

const auto quantifier = Terminal("a quantifier", &Parse::take_quantifier);
const auto bound_trace = x3::eps > trace >
                         act([](Parse& p) { p.property.quantifiers.back().trace = p.builder.pop(); }) > token("'.'");
const auto formula_file = x3::eps > quantifier > bound_trace > *(quantifier > bound_trace) >
                          *(Terminal("", &Parse::take_trajectory) > token("'.'")) > expression
                          > grammar::end_of_file("an operator or the end of the file");

smv::SpecSyntax parse(const SourceFile& file, const Operators& operators, const IsDeclared& is_declared) {
  Parse parse(file, operators, is_declared);
  grammar::run(formula_file, parse);
  parse.property.body = parse.builder.pop();
  parse.property.span.end = parse.scanner.last().end;
  return {std::move(parse.builder.tree), {parse.property}};
}

}  // namespace

smv::SpecSyntax parse_autohyper(const SourceFile& file) { return parse(file, kAutoHyperFormula, {}); }

smv::SpecSyntax parse_hyperqb(const SourceFile& file, const IsDeclared& is_declared) {
  smv::SpecSyntax syntax = parse(file, kHyperQB, is_declared);
  refuse_ambiguous_equalities(syntax.tree);
  return syntax;
}

}  // namespace hypersafe::spec
