#include "query/flow_questions.hpp"

#include <fmt/format.h>

#include <set>

#include "spec/trace_names.hpp"

namespace hypersafe::query {
namespace {

constexpr std::uint64_t kMostCases = 1024;

std::set<Value> constants_in(const Exprs& exprs, const Term& set, const Span& span) {
  std::set<Value> values;
  for (const auto& [guard, low, high] : set.choices()) {
    if (guard != kTrue || exprs[low].op != Op::Constant || exprs[high].op != Op::Constant)
      throw Error(span, "a set of constants is needed here");
    const Interval own{exprs[low].range.low, exprs[high].range.low};
    for (std::uint64_t i = 0; i <= std::min(own.width(), kMostCases); ++i)
      values.insert(own.low + static_cast<Value>(i));
  }
  return values;
}

std::set<Value> possible_values(const Exprs& exprs, const Model& model, const Term& term, const Named* named) {
  std::set<Value> values;
  const Expr node = exprs[term.value];
  if (named != nullptr && named->labels != nullptr) {
    for (const auto& [value, label] : *named->labels) values.insert(value);
  } else if (is_variable(node.op)) {
    const Domain& domain = model.variables[node.variable()].domain;
    for (std::uint64_t code = 0; code <= std::min(domain.last_code(), kMostCases); ++code)
      values.insert(domain.value(code));
  } else {
    for (std::uint64_t i = 0; i <= std::min(node.range.width(), kMostCases); ++i)
      values.insert(node.range.low + static_cast<Value>(i));
  }
  return values;
}

}  // namespace

Request FlowQuestions::request_for(const LeakQuestion& question, const std::string& split, ElaborationCache& cache) {
  LeakQuestion of_case = question;
  of_case.assumptions.push_back(split);
  return {.question = question, .needs_only_cone = true, .later_questions = {of_case}, .cache = &cache};
}

FlowQuestions::FlowQuestions(Context& context, Query& query, LeakQuestion question, const std::string& split)
    : context_(context), query_(query), model_(*query.models()[0]), question_(std::move(question)) {
  list_outputs();
  split.empty() ? void(cases_.emplace_back()) : list_cases(split);
}

void FlowQuestions::list_outputs() {
  std::map<std::string, std::size_t> groups;
  std::set<std::string> seen;
  for (const ItemList& list : observed_lists(context_.exprs, model_, question_)) {
    const std::string condition = list.condition ? " if " + *list.condition : "";
    for (const std::string& item : list.items) {
      if (!seen.insert(item + condition).second) continue;
      const auto [tree, root] = smv::parse_expression(context_.keep({"--observe", text_in_spec(model_, item)}));
      // Whether an output of a model with actions is seen in a refused step depends on what it reads.
      const std::string key = model_.actions.empty() ? condition : item + condition;
      outputs_.push_back({item + condition, groups.try_emplace(key, groups.size()).first->second,
                          spec::agreement_on(context_, model_, tree, root)});
    }
  }
}

void FlowQuestions::list_cases(const std::string& split) {
  const auto [tree, root] = smv::parse_expression(context_.keep({"--split", split}));
  const bool has_set = tree[root].kind == smv::Kind::In;
  const smv::NodeId subject = has_set ? tree[root].children[0] : root;
  const Term term = spec::term_on(context_, model_, tree, subject);
  if (term.is_set()) throw Error(tree[subject].span, "a single value is needed here");
  split_text_ = tree[subject].span.text();
  split_value_ = term.value;
  const Named* const named = spec::find_in(model_, split_text_);
  const smv::NodeId set = has_set ? tree[root].children[1] : root;
  const std::set<Value> values =
      has_set ? constants_in(context_.exprs, spec::term_on(context_, model_, tree, set), tree[set].span)
              : possible_values(context_.exprs, model_, term, named);
  if (values.size() > kMostCases)
    throw Error(tree[root].span,
                fmt::format("this has more than the limit of {} values; choose some, as in '{} in {{1, 2}}'",
                            kMostCases, split_text_));
  for (const Value value : values) {
    const std::string text = term.type.is_word() ? std::to_string(value) : term.type.format(value, context_);
    const bool has_label = named != nullptr && named->labels != nullptr && named->labels->contains(value);
    cases_.push_back({has_label ? named->labels->at(value) : text, fmt::format("({}) = {}", split_text_, text), value});
  }
}

const Obligations& FlowQuestions::pose(std::span<const std::size_t> cases, std::span<const std::size_t> outputs) {
  LeakQuestion question = question_;
  question.observed.clear();
  for (const std::size_t output : outputs) question.observed.push_back(outputs_[output].text);
  std::string any;
  for (const std::size_t own : cases) any += (any.empty() ? "" : " | ") + cases_[own].assumption;
  if (!any.empty()) question.assumptions.push_back(std::move(any));
  return query_.pose(question);
}

}  // namespace hypersafe::query
