#include "formats/smv/embedded.hpp"
#include "formats/smv/nuxmv.hpp"
#include "formats/smv/repair.hpp"
#include "formats/smv/tokens.hpp"
#include "formats/x3.hpp"

namespace hypersafe::smv {
namespace {

namespace x3 = grammar::x3;
using grammar::act;
using grammar::Nested;
using grammar::Terminal;
using grammar::token;
using Form = Statement::Form;

struct Parse : Tokens {
  Parse(const SourceFile& file, File kind, std::vector<Remark>& remarks) : Tokens(file, kind), warnings(remarks) {}
  Parse(const Scanner& from, File kind, std::vector<Remark>& remarks) : Tokens(from, kind), warnings(remarks) {}

  void add_statement() {
    statement.span = statement.span.through(scanner.last());
    modules.back().statements.push_back(statement);
    statement.left = statement.right = statement.instance = kNoNode;
  }

  bool forgives_missing_semicolon() {
    if (!scanner.sees("esac")) return false;
    warnings.push_back({Location::of(scanner.upcoming()), "a ';' is missing before 'esac'"});
    return true;
  }

  void begin_hyperspec() {
    if (builder.tree[modules.back().name].text != "main")
      throw Error(scanner.last(), "a HYPERSPEC can only stand in the module 'main'");
    is_in_models_spec = false;
    properties.emplace_back();
    read_as(File::Spec);
  }

  std::vector<Remark>& warnings;
  std::vector<Module> modules;
  Statement statement;
  std::vector<PropertySyntax> properties;
  std::vector<SecretSyntax> secrets;
  std::vector<Function> parts;
};

constexpr auto close(Kind kind) {
  return act([kind](Parse& p) { p.builder.close(kind); });
}
constexpr auto open = act([](Parse& p) { p.builder.open(); });
constexpr auto open_postfix = act([](Parse& p) { p.builder.open_postfix(); });
constexpr auto comma = token("','");
constexpr auto semicolon = token("';'");
constexpr auto name = Terminal("a name", &Tokens::take_name);

const x3::rule<class ExpressionTag> expression = "an expression";
const x3::rule<class OperandTag> operand = "an expression";
const x3::rule<class PrimaryTag> primary = "an expression";
const x3::rule<class PostfixTag> postfix = "a selection";
const x3::rule<class TypeTag> type = "a type";
const x3::rule<class StatementTag> statement = "a statement";
const x3::rule<class FormulaTag> formula = "'forall' or 'exists'";
const x3::rule<class SectionTag> section = "a section";

const auto inner = Nested(expression);
const auto more = *(comma > inner);

const auto arm_end = Terminal("';'", [](Parse& p) { return p.scanner.take(";") || p.forgives_missing_semicolon(); });
const auto arm_rest = token("':'") > inner > arm_end;
const auto case_block = token("'case'") > open > inner > arm_rest > *(inner > arm_rest) > token("'esac'") >
                        close(Kind::Case);

const auto quantified_end = Terminal("", [](Parse& p) { return p.scanner.take(":"); }) > inner > token("')'") >
                            close(Kind::Quantified);
const auto call_end = token("')'") > act([](Parse& p) {
                        Node& node = p.builder.close(Kind::Call);
                        node.has_temporal |= p.is_in_spec() && p.builder.tree[node.children[0]].text == "changed";
                      });
const auto call = token("'('") > open_postfix > -(inner > more) > (call_end | quantified_end);

const auto step_count = Terminal("a number of steps", &Tokens::take_step_count);
const auto step_range = x3::eps > step_count > token("'..'") > step_count;
const auto path_until = Terminal("", &Tokens::open_path_brackets) > inner >
                        (token("'U'") | (token("'BU'") > step_range)) > inner > token("']'") >
                        act(&Tokens::close_path_brackets);

const auto primary_def =
    Terminal("a constant", &Tokens::take_literal) | path_until | (name > -call) |
    (token("'('") > open > inner > token("')'") > act([](Parse& p) { p.builder.close_parentheses(); })) | case_block |
    (token("'{'") > open > inner > more > token("'}'") > close(Kind::Set)) |
    (token("'['") > open > inner > more > token("']'") > close(Kind::Array));

const auto dot = Terminal("'.'", [](Parse& p) { return !p.scanner.sees("..") && p.scanner.take("."); });
const auto slice_end = token("':'") > inner > token("']'") > close(Kind::Slice);
const auto traces_end = comma > inner > more > token("']'") > close(Kind::Traces);
const auto member = dot > open_postfix > Terminal("a name", &Tokens::take_member);
const auto postfix_def = (member > -call) | (token("'['") > open_postfix > inner >
                                             ((token("']'") > close(Kind::Index)) | slice_end | traces_end));

const auto endless = Terminal("", [](Parse& p) { return p.scanner.take(kEndless); }) >
                     act([](Parse& p) { p.builder.leaf(Kind::Name); }) > token("')'");
const auto window_ends = x3::eps > inner > comma > (endless | (inner > token("']'")));
const auto window = Terminal("", &Tokens::take_bounded_prefix) > window_ends;
const auto prefix =
    window | (Terminal("", &Tokens::take_bounded_ctl_prefix) > step_range) | Terminal("", &Tokens::take_prefix);
const auto operand_def = ((prefix >> *prefix > primary) | primary) >> *postfix;

const auto infix = (Terminal("", &Tokens::take_bounded_infix) > window_ends) | Terminal("", &Tokens::take_infix) |
                   (Terminal("", &Tokens::take_question_mark) > inner > token("':'"));
const auto end_expression = act([](Parse& p) { p.builder.end_expression(); });
const auto no_expression = end_expression >> x3::eps(false);
const auto expression_def = act([](Parse& p) { p.builder.begin_expression(); }) >>
                            ((operand >> *(infix > operand) >> end_expression) | no_expression);

const auto word = Terminal("'word'", [](Parse& p) {
  return p.scanner.take("word") ||
         (p.scanner.sees("Word") && p.scanner.after(4).starts_with('[') && p.scanner.take("Word"));
});
const auto word_type = (word > open > token("'['") > inner > token("']'") > close(Kind::WordType));
const auto signedness = Terminal("", [](Parse& p) {
  const std::string_view sign = p.scanner.peek_name();
  const std::string_view after = p.scanner.after(sign.size());
  return (sign == "signed" || sign == "unsigned") && (after.starts_with("word") || after.starts_with("Word")) &&
         p.scanner.take(sign);
});
const auto remember_signedness = act([](Parse& p) { p.builder.leaf(Kind::Name); });
const auto only_range = act([](Parse& p) { refuse_nuxmv_array(p.scanner); });
constexpr auto before_name(std::string_view text) {
  return Terminal("", [text](Parse& p) { return p.take_word_before_name(text); });
}
/// `quoted` is the word as messages show it.
constexpr auto control(const char* quoted) {
  const std::string_view text(quoted + 1, std::char_traits<char>::length(quoted) - 2);
  return Terminal(quoted, [text](Parse& p) { return p.take_control_word(text); });
}
constexpr auto target_name = Terminal("a name", &Tokens::take_target);
const auto field = target_name > token("':'") > Nested(type);
const auto record_type = before_name("record") > open > field > semicolon > *(field > semicolon) > control("'end'") >
                         close(Kind::RecordType);
// An enum, a range and a module instance are read as the expressions that they look like.
const auto type_def =
    (token("'boolean'") > act([](Parse& p) { p.builder.leaf(Kind::BooleanType); })) | word_type |
    (signedness > open > remember_signedness > word > token("'['") > inner > token("']'") > close(Kind::WordType)) |
    (token("'array'") > only_range > open > inner > token("'of'") > Nested(type) > close(Kind::ArrayType)) |
    (token("'process'") > open > Nested(type) > close(Kind::Process)) | record_type | expression;

const auto block = x3::eps > open > *Nested(statement) > close(Kind::Block);
const auto branch = x3::eps > inner > token("'then'") > block;
const auto statement_def =
    (control("'if'") > open > branch > *(control("'elsif'") > branch) > -(control("'else'") > block) >
     control("'end'") > close(Kind::If) > -semicolon) |
    (control("'for'") > open > name > token("'in'") > inner > token("'do'") > block > control("'end'") >
     close(Kind::For) > -semicolon) |
    (target_name > -call > *postfix > open_postfix > token("':='") > expression > close(Kind::Assignment) > semicolon);

const auto action_parameters = x3::eps > open > -(token("'('") > -(field > *(comma > field)) > token("')'")) >
                               close(Kind::RecordType);
const auto action_guard = (Terminal("", [](Parse& p) { return p.scanner.take("WHEN"); }) > expression) |
                          act([](Parse& p) { p.builder.literal(kBoolean, 1); });
const auto action = x3::eps > open > name > action_parameters > action_guard > token("'DO'") > block >
                    control("'END'") > close(Kind::Action);

const auto quantifier_keyword = Terminal("'forall' or 'exists'", [](Parse& p) {
  const bool universal = p.scanner.sees("forall");
  // Before a bracket, the word is a variable or a quantifier over indices.
  if (p.scanner.after(p.scanner.peek_name().size()).substr(0, 1).find_first_of("[(") == 0) return false;
  if (!p.scanner.take("forall") && !p.scanner.take("exists")) return false;
  if (p.properties.back().quantifiers.empty()) p.properties.back().span = p.scanner.last();
  p.properties.back().quantifiers.push_back({universal});
  return true;
});
const auto at_word = Terminal("", [](Parse& p) { return p.scanner.take("at"); });
const auto reading = at_word > token("'('") > inner > token("')'") >
                     act([](Parse& p) { p.properties.back().quantifiers.back().at = p.builder.pop(); });
const auto trace_name = x3::eps > name >
                        act([](Parse& p) { p.properties.back().quantifiers.back().trace = p.builder.pop(); }) > -reading
                        > token("'.'");
const auto formula_def = x3::eps > quantifier_keyword > trace_name > *(quantifier_keyword > trace_name) > expression >
                         act([](Parse& p) {
                           p.properties.back().body = p.builder.pop();
                           p.properties.back().span.end = p.scanner.last().end;
                         });

constexpr auto begin(Form form) {
  return act([form](Parse& p) {
    p.statement.form = form;
    p.is_in_models_spec = form >= Form::Justice && form != Form::Isa;
    p.statement.span = p.scanner.last();
  });
}
constexpr auto keyword(const char* quoted, Form form) { return token(quoted) >> begin(form); }
constexpr auto added_keyword(std::string_view text, Form form) { return before_name(text) >> begin(form); }
constexpr auto left = act([](Parse& p) { p.statement.left = p.builder.pop(); });
constexpr auto right = act([](Parse& p) { p.statement.right = p.builder.pop(); });
constexpr auto start_here = act([](Parse& p) { p.statement.span = p.builder.top().span; });
constexpr auto add = act(&Parse::add_statement);

const auto target = target_name > -call > *postfix > start_here > left;
const auto declarations = *(target > token("':'") > type > right > add > semicolon);
const auto definitions = *(target > token("':='") > expression > right > add > semicolon);
const auto parameters = *(target_name > start_here > left > token("':='") > expression > right > add > semicolon);
const auto types = *(target_name > start_here > left > token("':='") > type > right > add > semicolon);
const auto assignments = *(statement > start_here > right > add);
constexpr auto name_property = act([](Parse& p) { p.properties.back().name = p.builder.pop(); });
const auto hyperspec = before_name("HYPERSPEC") > act(&Parse::begin_hyperspec) >
                       -(token("'NAME'") > name > name_property > token("':='")) > formula > -semicolon >
                       act([](Parse& p) { p.read_as(Tokens::File::Model); });
const auto constant = name > *member > left > add;
const auto spec_name = -(token("'NAME'") > Terminal("a name", &Tokens::take_name) > *postfix > left > token("':='"));
const auto condition = x3::eps > expression > right > add > -semicolon;

const auto spec_end = -(token("'IN'") > name > *postfix >
                        act([](Parse& p) { p.statement.instance = p.builder.pop(); })) > add > -semicolon;
const auto extreme = Terminal("'MIN' or 'MAX'", [](Parse& p) {
  p.statement.form = p.scanner.sees("MIN") ? Form::Minimum : Form::Maximum;
  return p.scanner.take("MIN") || p.scanner.take("MAX");
});
const auto computation = extreme > open > token("'['") > expression > comma > expression > token("']'") >
                         close(Kind::Array);

const auto section_def =
    ((keyword("'VAR'", Form::Var) | keyword("'IVAR'", Form::Ivar) | keyword("'FROZENVAR'", Form::Frozenvar)) >
     declarations) |
    ((keyword("'DEFINE'", Form::Define) | keyword("'MDEFINE'", Form::Define)) > definitions) |
    (keyword("'ASSIGN'", Form::Assign) > assignments) | (added_keyword("PARAMETER", Form::Parameter) > parameters) |
    (added_keyword("TYPE", Form::Type) > types) |
    (added_keyword("ACTION", Form::Action) > action > right > add > -semicolon) | hyperspec |
    ((keyword("'INIT'", Form::Init) | keyword("'TRANS'", Form::Trans) | keyword("'INVAR'", Form::Invar) |
      keyword("'FAIRNESS'", Form::Justice) | keyword("'JUSTICE'", Form::Justice)) > condition) |
    (keyword("'COMPASSION'", Form::Compassion) > token("'('") > expression > left > comma > expression > right >
     token("')'") > add > -semicolon) |
    (keyword("'CONSTANTS'", Form::Constant) > -(constant > *(comma > constant)) > semicolon) |
    (keyword("'ISA'", Form::Isa) > name > left > add > -semicolon) |
    ((keyword("'LTLSPEC'", Form::Ltlspec) | keyword("'INVARSPEC'", Form::Invarspec) | keyword("'SPEC'", Form::Ctlspec) |
      keyword("'CTLSPEC'", Form::Ctlspec)) > spec_name > expression > right > spec_end) |
    (keyword("'COMPUTE'", Form::Minimum) > spec_name > computation > right > spec_end) |
    (keyword("'PSLSPEC'", Form::OtherSpec) > spec_name > act(&Tokens::skip_to_next_section) > add);

BOOST_SPIRIT_DEFINE(expression, operand, primary, postfix, type, statement, formula, section)

const auto add_parameter = act([](Parse& p) { p.modules.back().parameters.push_back(p.builder.pop()); });
const auto module_rest = x3::eps > name > act([](Parse& p) {
                           p.modules.push_back({p.builder.pop(), {}, {}});
                         }) > -(token("'('") > -(name > add_parameter > *(comma > name > add_parameter)) >
                                token("')'")) > *section;
const auto model_file = x3::eps > token("'MODULE'") > module_rest > *(token("'MODULE'") > module_rest) >
                        grammar::end_of_file("a declaration or a keyword such as VAR, ASSIGN or DEFINE");

const auto new_property = act([](Parse& p) { p.properties.emplace_back(); });
const auto property_end =
    Terminal("an operator or ';'", [](Parse& p) { return p.scanner.take(";") || p.scanner.rest().empty(); });
const auto part = before_name("define") > name > -call > token("':='") > expression > act([](Parse& p) {
                    const NodeId body = p.builder.pop();
                    p.parts.push_back({p.builder.pop(), body, "", false});
                  }) > semicolon;
const auto named_property = token("'property'") > new_property > name > name_property > token("':'") > formula
                            > property_end > *part;
const auto secret_word = Terminal("", [](Parse& p) {
  const bool is_declassified = p.scanner.sees("declassify");
  if (!is_declassified && !p.scanner.sees("secret")) return false;
  p.secrets.push_back({.is_declassified = is_declassified});
  return p.scanner.take(is_declassified ? "declassify" : "secret");
});
const auto secret = secret_word > name > *postfix > act([](Parse& p) { p.secrets.back().target = p.builder.pop(); }) >
                    -(token("'if'") > expression >
                      act([](Parse& p) { p.secrets.back().condition = p.builder.pop(); })) > semicolon;
const auto spec_file =
    (+named_property > grammar::end_of_file("'property'")) |
    (new_property > formula > -semicolon > grammar::end_of_file("an operator or the end of the file"));

void run_file(Parse& parse, Tokens::File kind) {
  kind == Tokens::File::Model ? grammar::run(model_file, parse) : grammar::run(*secret >> *part >> spec_file, parse);
}

/// A syntax error is reported at the slip that has caused it, if that can be found.
void parse_file(Parse& parse, const SourceFile& file, Tokens::File kind) {
  try {
    run_file(parse, kind);
  } catch (const Error& error) {
    const auto parse_anew = [&](const SourceFile& repaired) {
      std::vector<Remark> warnings;
      Parse trial(repaired, kind, warnings);
      trial.takes_verilog = parse.takes_verilog;
      run_file(trial, kind);
    };
    throw error_behind(error, file, parse.scanner.upcoming().begin, parse_anew).value_or(error);
  }
}

}  // namespace

ModelSyntax parse_model(const SourceFile& file, std::vector<Remark>& warnings) {
  Parse parse(file, Tokens::File::Model, warnings);
  if (parse.scanner.rest().empty()) throw Error({&file, 0, 0}, "the file is empty: a model needs a 'MODULE main'");
  parse_file(parse, file, Tokens::File::Model);
  return {std::move(parse.builder.tree), std::move(parse.modules), std::move(parse.properties)};
}

SpecSyntax parse_spec(const SourceFile& file, std::vector<Remark>& warnings, bool takes_verilog) {
  Parse parse(file, Tokens::File::Spec, warnings);
  parse.takes_verilog = takes_verilog;
  if (parse.scanner.rest().empty()) throw Error({&file, 0, 0}, "the file is empty: it holds no formula");
  parse_file(parse, file, Tokens::File::Spec);
  for (PropertySyntax& property : parse.properties) property.parts = parse.parts;
  return {std::move(parse.builder.tree), std::move(parse.properties), std::move(parse.secrets)};
}

std::pair<Tree, NodeId> parse_expression(const SourceFile& file) {
  std::vector<Remark> warnings;
  Parse parse(file, Tokens::File::Spec, warnings);
  parse.takes_verilog = true;
  grammar::run(x3::eps > expression > grammar::end_of_file("an operator or the end"), parse);
  const NodeId root = parse.builder.pop();
  return {std::move(parse.builder.tree), root};
}

void parse_embedded(Scanner& scanner, TreeBuilder& builder, std::vector<Remark>& warnings) {
  Parse parse(scanner, Tokens::File::Model, warnings);
  grammar::run(x3::eps > expression, parse);
  scanner.take(parse.scanner.last().end - scanner.upcoming().begin);
  const NodeId root = parse.builder.pop();
  builder.push(root + graft(builder.tree, std::move(parse.builder.tree)));
}

}  // namespace hypersafe::smv
