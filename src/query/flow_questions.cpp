#include "query/flow_questions.hpp"

#include <fmt/format.h>

#include <set>

#include "base/collections.hpp"
#include "model/evaluator.hpp"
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
  const std::vector<bool> is_tainted = Roles(context_.exprs, model_).is_tainted;
  const auto is_reached = [&](ExprId leaf) -> bool { return is_tainted[context_.exprs[leaf].variable()]; };
  for (const ItemList& list : observed_lists(context_.exprs, model_, question_)) {
    const std::string condition = list.condition ? " if " + *list.condition : "";
    for (const std::string& item : list.items) {
      if (!seen.insert(item + condition).second) continue;
      const auto [tree, root] = smv::parse_expression(context_.keep({"--observe", text_in_spec(model_, item)}));
      const ExprId agreement = spec::agreement_on(context_, model_, tree, root);
      const std::vector<ExprId> leaves = context_.exprs.leaves({&agreement, 1});
      // Whether an output of a model with actions is seen in a refused step depends on what it reads.
      const std::string key = fmt::format("{} {}{}", std::any_of(leaves.begin(), leaves.end(), is_reached),
                                          model_.actions.empty() ? "" : item, condition);
      outputs_.push_back({item + condition, groups.try_emplace(key, groups.size()).first->second, agreement});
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
  find_inputs_of_cases();
}

void FlowQuestions::find_inputs_of_cases() {
  std::vector<VarId> inputs;
  double tuples = 1;
  for (const ExprId leaf : context_.exprs.leaves({&split_value_, 1})) {
    const Expr node = context_.exprs[leaf];
    if (node.op != Op::Input) return;
    tuples *= static_cast<double>(model_.variables[inputs.emplace_back(node.variable())].domain.last_code()) + 1;
  }
  if (tuples > kMostCases) return;
  std::map<Value, std::vector<std::pair<VarId, Value>>> by_value;
  Valuation step = plainest_valuation(model_);
  Evaluator evaluator(context_);
  std::vector<std::uint64_t> codes(inputs.size());
  do {
    std::vector<std::pair<VarId, Value>> own;
    for (std::size_t i = 0; i < inputs.size(); ++i)
      own.emplace_back(inputs[i], step[inputs[i]] = model_.variables[inputs[i]].domain.value(codes[i]));
    evaluator.look_at(step, step);
    by_value.try_emplace(evaluator(split_value_).value, std::move(own));
  } while (next_tuple(codes, [&](std::size_t i) { return model_.variables[inputs[i]].domain.last_code() + 1; }));
  for (Case& own : cases_) own.inputs = by_value[own.value];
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
