// The part of CodeReader that reads statements.
#include <fmt/core.h>

#include "base/deep_stack.hpp"
#include "formats/verilog/slang/code_reader.hpp"

namespace hypersafe::verilog {
namespace {

bool has_attribute(Json json, std::string_view name) {
  const std::vector<Json> attributes = list_at(json, "attributes");
  return std::any_of(attributes.begin(), attributes.end(), [&](Json own) { return text_at(own, "name") == name; });
}

void set_promises(Statement& choice, Json json) {
  const std::string_view check = text_at(json, "check");
  choice.is_parallel = check.starts_with("Unique") || has_attribute(json, "parallel_case");
  choice.is_full = check == "Unique" || check == "Priority" || has_attribute(json, "full_case");
}

/// Synthesis also obeys `// synopsys parallel_case full_case` between the head of a `case` and its first label.
void add_promises_in_comment(Statement& choice) {
  if (choice.arms.empty() || choice.arms[0].labels.empty()) return;
  const Place& head = choice.expression->place;
  const Place& label = choice.arms[0].labels[0]->place;
  if (head.file != label.file) return;
  const std::string_view gap = Place{head.file, head.end_line, head.end_column, label.line, label.column}.span().text();
  if (gap.find("synopsys") == gap.npos && gap.find("synthesis") == gap.npos) return;
  choice.is_parallel |= gap.find("parallel_case") != gap.npos;
  choice.is_full |= gap.find("full_case") != gap.npos;
}

bool is_plain_if(Json json) {
  const std::vector<Json> tests = list_at(json, "conditions");
  return text_at(json, "kind") == "Conditional" && tests.size() == 1 && !optional_at(tests[0], "pattern");
}

}  // namespace

const Statement* CodeReader::statement(Json json) {
  json = without_invalid_marks(json);
  Statement& own = tree_.statements.emplace_back();
  own.place = place_of(json, files_);
  with_enough_stack([&] {
    fill(own, json, text_at(json, "kind"));
    return true;
  });
  for (const Statement* part : own.parts) own.has_jumps |= part->has_jumps;
  for (const Statement::Arm& arm : own.arms) own.has_jumps |= arm.body->has_jumps;
  own.has_jumps |= own.otherwise != nullptr && own.otherwise->has_jumps;
  return &own;
}

const Statement* CodeReader::evaluation_of(const Expression* expression) {
  return &tree_.statements.emplace_back(Statement{Statement::Kind::Evaluate, expression->place, expression});
}

const Statement* CodeReader::unsupported_statement(Json json, std::string what) {
  Statement& own = tree_.statements.emplace_back();
  own.place = place_of(json, files_);
  make_unsupported(own, json, std::move(what));
  return &own;
}

void CodeReader::make_unsupported(Statement& statement, Json json, std::string what) {
  statement = {.kind = Statement::Kind::Unsupported, .place = statement.place, .text = std::move(what)};
  for (const auto [key, value] : simdjson::dom::object(json)) find_effects(value, statement.steps, statement.parts);
}

void CodeReader::find_effects(Json json, std::vector<const Expression*>& effects,
                              std::vector<const Statement*>& checks) {
  const auto descend = [&](Json part) {
    return with_enough_stack([&] {
      find_effects(part, effects, checks);
      return true;
    });
  };
  if (json.is_array()) {
    for (const Json item : simdjson::dom::array(json)) descend(item);
  }
  if (!json.is_object()) return;
  const std::string_view kind = optional_text_at(json, "kind");
  if (kind == "ImmediateAssertion" || kind == "ConcurrentAssertion") return checks.push_back(statement(json));
  if (kind == "Assignment" || kind == "Call" || kind == "UnaryOp") {
    if (const Expression* const own = expression(json); own->has_effects) effects.push_back(own);
    return;
  }
  for (const auto [key, value] : simdjson::dom::object(json)) descend(value);
}

void CodeReader::fill(Statement& statement, Json json, std::string_view kind) {
  using Kind = Statement::Kind;
  const auto jump = [&](Kind own) {
    statement.kind = own;
    statement.has_jumps = true;
  };
  if (kind == "Empty") return;
  if (kind == "List" || kind == "Block") return fill_block(statement, json);
  if (is_plain_if(json)) return fill_if(statement, json);
  if (kind == "Case") return fill_case(statement, json);
  if (kind.ends_with("Loop")) return fill_loop(statement, json, kind);
  if (kind == "Timed") return fill_timed(statement, json);
  if (kind == "ImmediateAssertion" || kind == "ConcurrentAssertion")
    return fill_check(statement, json, kind == "ConcurrentAssertion");
  if (kind == "Break" || kind == "Continue") return jump(kind == "Break" ? Kind::Break : Kind::Continue);

  if (kind == "ExpressionStatement") {
    statement.kind = Kind::Evaluate;
    statement.expression = expression(json["expr"]);
  } else if (kind == "VariableDeclaration") {
    statement.symbol = symbol_at(json, "symbol");
    if (statement.symbol != nullptr && statement.symbol->kind == Symbol::Kind::Local) statement.kind = Kind::Declare;
    if (statement.kind != Kind::Declare) statement.symbol = nullptr;
  } else if (kind == "Return") {
    jump(Kind::Return);
    statement.expression = expression_at(json, "expr");
  } else if (kind == "Disable") {
    jump(Kind::Disable);
    statement.symbol = symbol_at(json["target"], "symbol");
  } else {
    make_unsupported(statement, json, fmt::format("this {} statement", words_for(kind)));
  }
}

void CodeReader::fill_block(Statement& statement, Json json) {
  if (text_at(json, "kind") == "List") {
    for (const Json part : list_at(json, "list")) statement.parts.push_back(this->statement(part));
    return;
  }
  if (text_at(json, "blockKind") != "Sequential") return make_unsupported(statement, json, "'fork'");
  if (optional_at(json, "block")) statement.symbol = symbol_at(json, "block");
  const std::size_t first = tree_.statements.size();
  statement.parts = {this->statement(json["body"])};
  // A label is a block around the one statement.
  if (std::optional<Claim>& claim = tree_.statements[first].claim; claim && statement.symbol != nullptr)
    claim->label = statement.symbol->name;
}

// The conditions of a `unique if` are one group, up to the last `else`.
void CodeReader::fill_if(Statement& statement, Json json) {
  statement.kind = Statement::Kind::Choice;
  set_promises(statement, json);
  for (;;) {
    const Expression* const condition = expression(json["conditions"].at(0)["expr"]);
    statement.arms.push_back({{condition}, this->statement(json["ifTrue"])});
    const std::optional<Json> otherwise = optional_at(json, "ifFalse");
    if (!otherwise) return;
    json = without_invalid_marks(*otherwise);
    if (!(statement.is_parallel || statement.is_full) || !is_plain_if(json)) break;
  }
  statement.otherwise = this->statement(json);
}

void CodeReader::fill_case(Statement& statement, Json json) {
  using Wildcards = Statement::Wildcards;
  static const std::map<std::string_view, Wildcards> kForms{{"Normal", Wildcards::None},
                                                            {"WildcardJustZ", Wildcards::Z},
                                                            {"WildcardXOrZ", Wildcards::XAndZ},
                                                            {"Inside", Wildcards::Inside}};
  const auto form = kForms.find(text_at(json, "condition"));
  if (form == kForms.end()) return make_unsupported(statement, json, "this form of 'case'");
  statement.kind = Statement::Kind::Choice;
  statement.wildcards = form->second;
  statement.expression = expression(json["expr"]);
  for (const Json item : list_at(json, "items")) {
    Statement::Arm& arm = statement.arms.emplace_back();
    for (const Json label : list_at(item, "expressions")) arm.labels.push_back(expression(label));
    arm.body = this->statement(item["stmt"]);
  }
  if (const std::optional<Json> otherwise = optional_at(json, "defaultCase"))
    statement.otherwise = this->statement(*otherwise);
  set_promises(statement, json);
  add_promises_in_comment(statement);
}

void CodeReader::fill_loop(Statement& statement, Json json, std::string_view kind) {
  statement.kind = Statement::Kind::Loop;
  if (kind == "ForLoop") {
    for (const Json start : list_at(json, "initializers")) statement.starts.push_back(expression(start));
    statement.expression = expression_at(json, "stopExpr");
    for (const Json step : list_at(json, "steps")) statement.steps.push_back(expression(step));
  } else if (kind == "WhileLoop" || kind == "DoWhileLoop") {
    statement.expression = expression(json["cond"]);
    statement.tests_after_body = kind == "DoWhileLoop";
  } else if (kind == "RepeatLoop") {
    statement.kind = Statement::Kind::Repeat;
    statement.expression = expression(json["count"]);
    if (!statement.expression->type->has_bits()) return make_unsupported(statement, json, "a count of this type");
  } else if (kind == "ForeachLoop") {
    statement.kind = Statement::Kind::Foreach;
    for (const Json dimension : list_at(json, "loopDims")) {
      const std::optional<Json> index = optional_at(dimension, "var");
      if (!index) continue;
      std::string_view text = text_at(dimension, "range");
      const std::optional<Range> range = take_range(text);
      const auto symbol = symbols.find((*index)["addr"]);
      if (!range || symbol == symbols.end())
        return make_unsupported(statement, json, "'foreach' over an array without a fixed size");
      statement.dimensions.push_back({symbol->second, *range});
    }
  } else if (kind != "ForeverLoop") {
    return make_unsupported(statement, json, "this loop");
  }
  statement.parts = {this->statement(json["body"])};
}

std::optional<std::vector<Event>> CodeReader::events(Json timing) {
  static const std::map<std::string_view, Event::Edge> kEdges{{"None", Event::Edge::Change},
                                                              {"PosEdge", Event::Edge::Rising},
                                                              {"NegEdge", Event::Edge::Falling},
                                                              {"BothEdges", Event::Edge::Both}};
  timing = without_invalid_marks(timing);
  const std::string_view kind = text_at(timing, "kind");
  std::vector<Event> all;
  if (kind == "ImplicitEvent") return all;
  for (const Json item : kind == "EventList" ? list_at(timing, "events") : std::vector{timing}) {
    const Json event = without_invalid_marks(item);
    if (text_at(event, "kind") != "SignalEvent" || !kEdges.contains(text_at(event, "edge"))) return {};
    const Json signal = without_invalid_marks(event["expr"]);
    const bool is_global =
        text_at(event["expr"], "kind") == "Invalid" && optional_text_at(signal, "subroutine") == "$global_clock";
    all.push_back({is_global ? Event::Edge::Rising : kEdges.at(text_at(event, "edge")),
                   is_global ? nullptr : expression(signal), expression_at(event, "iff")});
  }
  return all;
}

void CodeReader::fill_timed(Statement& statement, Json json) {
  const bool is_delay = text_at(json["timing"], "kind") == "Delay";
  std::optional<std::vector<Event>> awaited = is_delay ? std::vector<Event>() : events(json["timing"]);
  if (!awaited) return make_unsupported(statement, json, "this timing control");
  statement.kind = is_delay ? Statement::Kind::Delay : Statement::Kind::Wait;
  statement.events = std::move(*awaited);
  statement.parts = {this->statement(json["stmt"])};
}

void CodeReader::fill_check(Statement& statement, Json json, bool is_concurrent) {
  const std::string_view role = text_at(json, "assertionKind");
  for (const std::string_view key : {"ifTrue", "ifFalse"}) {
    const std::optional<Json> action = optional_at(json, key);
    statement.parts.push_back(action ? this->statement(*action) : &tree_.statements.emplace_back());
  }
  statement.kind = Statement::Kind::Check;
  if (!is_concurrent) statement.expression = expression(json["cond"]);
  Claim& claim = statement.claim.emplace();
  if (role.starts_with("Cover")) claim.role = Claim::Role::Cover;
  if (role == "Assume" || role == "Restrict") claim.role = Claim::Role::Assume;
  if (role == "Expect") {
    claim.property = &tree_.temporals.emplace_back(Temporal{.place = statement.place, .text = "'expect'"});
  } else if (is_concurrent) {
    claim.property = temporal(json["propertySpec"]);
  }
}

}  // namespace hypersafe::verilog
