// The part of CodeReader that reads sequences and properties.
#include <fmt/core.h>

#include "base/deep_stack.hpp"
#include "formats/verilog/slang/code_reader.hpp"

namespace hypersafe::verilog {
namespace {

using Form = Temporal::Kind;

const std::map<std::string_view, Temporal> kTemporalOperators{
    {"Not", {.kind = Form::Not}},
    {"NextTime", {.kind = Form::Always, .low = 1, .high = 1}},
    {"SNextTime", {.kind = Form::Always, .low = 1, .high = 1}},
    {"Always", {.kind = Form::Always}},
    {"SAlways", {.kind = Form::Always}},
    {"Eventually", {.kind = Form::Eventually}},
    {"SEventually", {.kind = Form::Eventually}},
    {"And", {.kind = Form::And}},
    {"Or", {.kind = Form::Or}},
    {"Intersect", {.kind = Form::Intersect}},
    {"Throughout", {.kind = Form::Throughout}},
    {"Within", {.kind = Form::Within}},
    {"Iff", {.kind = Form::Iff}},
    {"Implies", {.kind = Form::Implies}},
    {"Until", {.kind = Form::Until}},
    {"SUntil", {.kind = Form::Until, .is_strong = true}},
    {"UntilWith", {.kind = Form::Until, .overlaps = true}},
    {"SUntilWith", {.kind = Form::Until, .is_strong = true, .overlaps = true}},
    {"OverlappedImplication", {.kind = Form::Implication, .overlaps = true}},
    {"NonOverlappedImplication", {.kind = Form::Implication}},
    {"OverlappedFollowedBy", {.kind = Form::FollowedBy, .overlaps = true}},
    {"NonOverlappedFollowedBy", {.kind = Form::FollowedBy}}};

const std::map<std::string_view, Form> kRepetitions{{"Consecutive", Form::Repetition},
                                                    {"GoTo", Form::GotoRepetition},
                                                    {"Nonconsecutive", Form::NonconsecutiveRepetition}};

void read_range(Temporal& own, Json json) {
  own.low = static_cast<std::uint32_t>(json["min"].get_uint64());
  own.high = json["max"].is_string() ? Temporal::kEndless : static_cast<std::uint32_t>(json["max"].get_uint64());
}

}  // namespace

const Temporal* CodeReader::temporal(Json json) {
  json = without_invalid_marks(json);
  Temporal& own = tree_.temporals.emplace_back();
  const std::string_view kind = text_at(json, "kind");
  own.place = place_of(json, files_);
  with_enough_stack([&] {
    fill(own, json, kind);
    return true;
  });
  if (const std::optional<Json> repetition = optional_at(json, "repetition")) {
    own.operands = {move_inside(own)};
    own.kind = kRepetitions.at(text_at(*repetition, "kind"));
    read_range(own, *repetition);
  }
  return &own;
}

const Temporal* CodeReader::move_inside(Temporal& own) {
  return &tree_.temporals.emplace_back(std::exchange(own, {.place = own.place}));
}

void CodeReader::fill(Temporal& own, Json json, std::string_view kind) {
  const auto become = [&](Form form, std::string_view operand) {
    own.kind = form;
    own.operands.push_back(temporal(json[operand]));
  };
  if (!list_at(json, "matchItems").empty()) {
    own.text = "a sequence that assigns local variables or calls a task";
  } else if (kind == "Simple") {
    fill_simple(own, json);
  } else if (kind == "SequenceConcat") {
    fill_delays(own, json);
  } else if (kind == "SequenceWithMatch") {
    own = *temporal(json["expr"]);
  } else if (kind == "Unary" || kind == "Binary") {
    fill_operator(own, json);
  } else if (kind == "Case") {
    fill_case(own, json);
  } else if (kind == "FirstMatch") {
    become(Form::FirstMatch, "seq");
  } else if (kind == "StrongWeak") {
    become(text_at(json, "strength") == "strong" ? Form::Strong : Form::Weak, "expr");
  } else if (kind == "Clocking") {
    own.clock = events(json["clocking"]).value_or(std::vector<Event>());
    own.text = "this clock";
    if (!own.clock.empty()) become(Form::Clocked, "expr");
  } else if (kind == "Conditional") {
    own.condition = expression(json["condition"]);
    become(Form::If, "if");
    if (optional_at(json, "else")) become(Form::If, "else");
  } else if (kind == "DisableIff" || kind == "Abort") {
    own.condition = expression(json["condition"]);
    own.is_synchronous = flag_at(json, "isSync");
    become(kind != "Abort" ? Form::Disable : text_at(json, "action") == "accept" ? Form::Accept : Form::Reject, "expr");
  } else {
    own.text = kind == "Invalid" ? "a recursive property" : fmt::format("this {} property", words_for(kind));
  }
}

void CodeReader::fill_simple(Temporal& own, Json json) {
  const Json inner = json["expr"];
  if (text_at(inner, "kind") != "AssertionInstance") {
    own.kind = Form::Condition;
    own.condition = expression(inner);
  } else if (list_at(inner, "localVars").empty()) {
    const Place use = own.place;
    own = *temporal(inner["body"]);
    if (own.place.file == nullptr) own.place = use;
  } else {
    own.text = "a sequence or a property with local variables";
  }
}

void CodeReader::fill_delays(Temporal& own, Json json) {
  bool is_first = true;
  for (const Json element : list_at(json, "elements")) {
    if (!std::exchange(is_first, false)) own.operands = {move_inside(own)};
    own.kind = Form::Delay;
    own.operands.push_back(temporal(element["sequence"]));
    read_range(own, element);
  }
}

void CodeReader::fill_operator(Temporal& own, Json json) {
  const Place place = own.place;
  const auto known = kTemporalOperators.find(text_at(json, "op"));
  own.text = "this operator";
  if (known == kTemporalOperators.end()) return;
  own = known->second;
  own.place = place;
  if (optional_at(json, "min")) read_range(own, json);
  for (const std::string_view key : {"expr", "left", "right"}) {
    if (const std::optional<Json> operand = optional_at(json, key)) own.operands.push_back(temporal(*operand));
  }
}

void CodeReader::fill_case(Temporal& own, Json json) {
  const Expression* const subject = expression(json["expr"]);
  const std::optional<Json> otherwise = optional_at(json, "defaultCase");
  const Temporal* rest = otherwise ? temporal(*otherwise) : nullptr;
  const std::vector<Json> items = list_at(json, "items");
  for (auto item = items.rbegin(); item != items.rend(); ++item) {
    Temporal arm{Form::If, own.place, {temporal((*item)["body"])}, subject};
    for (const Json label : list_at(*item, "expressions")) arm.labels.push_back(expression(label));
    if (rest != nullptr) arm.operands.push_back(rest);
    rest = &tree_.temporals.emplace_back(std::move(arm));
  }
  if (rest != nullptr) own = *rest;
}

}  // namespace hypersafe::verilog
