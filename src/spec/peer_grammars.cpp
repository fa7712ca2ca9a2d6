#include <fmt/core.h>

#include <charconv>

#include "base/collections.hpp"
#include "formats/smv/embedded.hpp"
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

constexpr int kPrefix = 18;
constexpr int kEquatedFormulas = kPrefix - 1;
constexpr int kTightComparison = kPrefix + 1;
constexpr int kNegation = kPrefix + 2;

std::vector<Operator> temporal_prefixes(std::initializer_list<std::string_view> negations) {
  std::vector<Operator> prefixes{{"X", Kind::Temporal, kPrefix, kLeft, Connective::Next},
                                 {"F", Kind::Temporal, kPrefix, kLeft, Connective::Eventually},
                                 {"G", Kind::Temporal, kPrefix, kLeft, Connective::Always}};
  for (const std::string_view negation : negations) prefixes.push_back({negation, Kind::Not, kNegation});
  return prefixes;
}

const Operators kAutoHyperFormula{temporal_prefixes({"!"}),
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

/// HyperQB has only `~ X F G R U & | -> =`. The others are added, since people take them for granted. Each stands in
/// another place in the two tables, so that it needs brackets wherever its place matters.
Operators hyperqb_operators(bool is_tight) {
  const int comparison = is_tight ? kTightComparison : 3;
  return {temporal_prefixes({"~", "!"}),
          {{"R", Kind::Temporal, 12, kRight, Connective::Release},
           {"U", Kind::Temporal, 11, kRight, Connective::Until},
           {"W", Kind::Temporal, is_tight ? 10 : 13, kAlone, Connective::WeakUntil},
           {"&", Kind::And, 9, kRight},
           {"|", Kind::Or, 7, kRight},
           {"xor", Kind::Xor, is_tight ? 8 : 2},
           {"->", Kind::Implies, 5, kRight},
           {"<->", Kind::Iff, is_tight ? 6 : 1},
           {"=", Kind::Equal, comparison, kRight},
           {"!=", Kind::NotEqual, comparison, kRight},
           {"<=", Kind::AtMost, comparison, kRight},
           {">=", Kind::AtLeast, comparison, kRight},
           {"<", Kind::Less, comparison, kRight},
           {">", Kind::Greater, comparison, kRight}}};
}

const Operators kHyperQB = hyperqb_operators(false);
const Operators kTightHyperQB = hyperqb_operators(true);
constexpr std::array kFormulaEqualities{Operator{"=", Kind::Equal, kEquatedFormulas, kRight},
                                        Operator{"!=", Kind::NotEqual, kEquatedFormulas, kRight}};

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

/// AutoHyper's atoms of 2023, which HyPro has too, name their trace after the braces, as `{x = 3}_A` does.
bool sees_braces_on_trace(Scanner ahead) {
  std::size_t open_braces = 0;
  do {
    open_braces += ahead.sees("{") ? 1 : 0;
    open_braces -= open_braces != 0 && ahead.sees("}") ? 1 : 0;
  } while (open_braces != 0 && !ahead.rest().empty() && (ahead.take_quoted() || ahead.take(1)));
  return ahead.sees("}") && ahead.after(1).starts_with('_');
}

struct Parse {
  Parse(const SourceFile& file, const Operators& table, std::vector<Remark>& remarks)
      : scanner(file, operator_or_word_length), builder(scanner), operators(&table), warnings(remarks) {}

  Error expected(std::string_view what) const {
    if (!is_hyperqb()) return scanner.expected(what);
    return scanner.expected(what).with_note(
        "a capital Forall or Exists selects HyperQB's dialect; a small one allows all of hypersafe's operators");
  }
  bool is_hyperqb() const { return operators == &kHyperQB || operators == &kTightHyperQB; }
  bool is_declared(std::string_view name) const {
    return std::any_of(models.begin(), models.end(),
                       [&](const Model* model) { return model->names.contains(std::string(name)); });
  }

  bool take_name(std::size_t length) {
    if (!scanner.take(length)) return false;
    builder.leaf(Kind::Name);
    return true;
  }
  bool take_trace() { return take_name(plain_name_length(scanner.rest())); }

  /// A Boolean program calls a bit `h@0`. Between braces it is `h @ 0` for HyPro, and `h_0` for AutoHyper.
  bool take_program_bit() {
    Scanner ahead = scanner;
    const std::string_view rest = ahead.rest();
    const std::string_view variable =
        rest.substr(0, static_cast<std::size_t>(std::find_if_not(rest.begin(), rest.end(), is_letter) - rest.begin()));
    if (!ahead.take(variable.size()) || !(ahead.take("@") || ahead.take("_"))) return false;
    const bool has_at_sign = ahead.last().text() == "@";
    const std::optional<Value> bit = ahead.take_number();
    if (!bit || !ahead.sees("}")) return false;
    const Span whole = scanner.upcoming().through(ahead.last());
    if (is_declared(whole.text()) && !has_at_sign) return false;
    for (const Model* model : models) {
      const auto found = model->names.find(fmt::format("{}@{}", variable, *bit));
      if (found == model->names.end()) continue;
      take_name(whole.text().size());
      builder.top().text = found->first;
      return true;
    }
    if (has_at_sign) throw Error(whole, fmt::format("no model has a bit {} of '{}'", *bit, variable));
    return false;
  }

  void take_between_braces() {
    if (take_program_bit()) return;
    smv::parse_embedded(scanner, builder, warnings);
    if (builder.top().has_temporal) throw Error(builder.top().span, "a temporal operator cannot stand between braces");
  }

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
    const std::string_view name = scanner.last().text();
    for (const smv::TrajectorySyntax& earlier : property.trajectories) {
      if (earlier.name == name)
        throw Error(scanner.last(), fmt::format("the trajectory '{}' is quantified twice", name));
    }
    property.trajectories.push_back({is_universal, name});
    return true;
  }

  /// Under trajectories, each atom names one.
  void take_trajectory_index() {
    if (property.trajectories.empty()) return;
    if (!scanner.take("[")) throw expected("a trajectory in brackets, as in x[A][t]");
    const std::string_view name = scanner.rest().substr(0, plain_name_length(scanner.rest()));
    const auto is_named = [&](const smv::TrajectorySyntax& trajectory) { return trajectory.name == name; };
    const auto named = std::find_if(property.trajectories.begin(), property.trajectories.end(), is_named);
    if (named == property.trajectories.end()) throw expected("a quantified trajectory");
    named->traces.push_back(static_cast<smv::NodeId>(&builder.top() - builder.tree.data()));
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

  bool take_infix() {
    for (const Operator& op : kFormulaEqualities) {
      if (!scanner.sees(op.text)) continue;
      const std::size_t right_side = scanner.last().file->text().size() - scanner.after(op.text.size()).size();
      if (std::binary_search(equated.begin(), equated.end(), right_side)) return builder.take_infix({&op, 1});
    }
    return builder.take_infix(operators->infixes);
  }

  Scanner scanner;
  smv::TreeBuilder builder;
  const Operators* operators;
  std::vector<Remark>& warnings;
  std::span<const Model* const> models;
  /// See `equated_formulas`.
  std::vector<std::uint32_t> equated;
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
const auto braces_on_trace = Terminal("an atom such as {x}_A",
                                      [](Parse& p) {
                                        return p.operators == &kAutoHyperFormula && sees_braces_on_trace(p.scanner) &&
                                               p.scanner.take("{");
                                      }) > open > act(&Parse::take_between_braces) > token("'}'") > token("'_'") > trace
                             > close_index;
const auto equated_braces = token("'='") > open_postfix > braces_on_trace >
                            act([](Parse& p) { p.builder.close(Kind::Equal).text = "="; });

const auto primary_def = Terminal("", &Parse::take_literal) | (braces_on_trace > -equated_braces) |
                         (token("'('") > open > Nested(expression) > token("')'") > close_parentheses) |
                         (open_brace > open > Nested(expression) > token("'}'") > close_brace > close_parentheses) |
                         (quoted_name > open_postfix > token("'_'") > trace > close_index) |
                         (dotted_name > open_postfix > token("'['") > trace > token("']'") >
                          act(&Parse::take_trajectory_index) > close_index);
const auto operand = *Terminal("", &Parse::take_prefix) > primary;
const auto infix = Terminal("", &Parse::take_infix);
const auto expression_def = act([](Parse& p) { p.builder.begin_expression(); }) >> operand >> *(infix >> operand) >>
                            act([](Parse& p) { p.builder.end_expression(); });

BOOST_SPIRIT_DEFINE(expression, primary)

const auto quantifier = Terminal("a quantifier", &Parse::take_quantifier);
const auto bound_trace = x3::eps > trace >
                         act([](Parse& p) { p.property.quantifiers.back().trace = p.builder.pop(); }) > token("'.'");
const auto formula_file = x3::eps > quantifier > bound_trace > *(quantifier > bound_trace) >
                          *(Terminal("", &Parse::take_trajectory) > token("'.'")) > expression
                          > grammar::end_of_file("an operator or the end of the file");

smv::SpecSyntax parse(const SourceFile& file, const Operators& operators, std::span<const Model* const> models,
                      std::vector<Remark>& warnings, std::vector<std::uint32_t> equated = {}) {
  Parse parse(file, operators, warnings);
  parse.models = models;
  parse.equated = std::move(equated);
  grammar::run(formula_file, parse);
  parse.property.body = parse.builder.pop();
  parse.property.span.end = parse.scanner.last().end;
  return {std::move(parse.builder.tree), {parse.property}};
}

Sort sort_in(const Model& model, const std::string& name) {
  const auto found = model.names.find(name);
  if (found == model.names.end()) return Sort::Unknown;
  const Term& term = found->second.term;
  if (found->second.kind != Named::Kind::Term) return Sort::Other;
  if (term.type == kBoolean) return Sort::Boolean;
  if (term.type.is_word()) return Sort::Word;
  return term.type == kInteger && term.value <= kTrue ? Sort::Bit : Sort::Other;
}

}  // namespace

smv::SpecSyntax parse_autohyper(const SourceFile& file, std::span<const Model* const> models,
                                std::vector<Remark>& warnings) {
  return parse(file, kAutoHyperFormula, models, warnings);
}

smv::SpecSyntax parse_hyperqb(const SourceFile& file, std::span<const Model* const> models,
                              std::vector<Remark>& warnings) {
  smv::SpecSyntax loose = parse(file, kHyperQB, models, warnings);
  smv::SpecSyntax tight = parse(file, kTightHyperQB, models, warnings, equated_formulas(loose.tree));
  std::unordered_map<std::string_view, const Model*> model_of;
  const std::vector<smv::QuantifierSyntax>& quantifiers = loose.properties[0].quantifiers;
  for (std::size_t i = 0; i < quantifiers.size() && !models.empty(); ++i)
    model_of.emplace(loose.tree[quantifiers[i].trace].text, models[std::min(i, models.size() - 1)]);
  const auto sort_of_atom = [&](const smv::Tree& tree, const smv::Node& atom) {
    const auto model = model_of.find(tree[atom.children[1]].text);
    return model == model_of.end() ? Sort::Unknown : sort_in(*model->second, std::string(tree[atom.children[0]].text));
  };
  return std::move(needs_tight_grouping(loose.tree, tight.tree, sort_of_atom, warnings) ? tight : loose);
}

}  // namespace hypersafe::spec
