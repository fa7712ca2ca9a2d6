#include "report/explanation.hpp"

#include <fmt/format.h>

#include <set>

#include "base/collections.hpp"
#include "model/actions.hpp"
#include "report/leak_chain.hpp"
#include "report/leak_path.hpp"
#include "report/phrases.hpp"
#include "report/trace_table.hpp"
#include "spec/normal_form.hpp"
#include "witness/blame.hpp"
#include "witness/branching.hpp"
#include "witness/replay.hpp"
#include "witness/unfolding.hpp"

namespace hypersafe::report {
namespace {

constexpr std::size_t kMostValues = 8;

std::string trace_names(std::span<const Quantifier> quantifiers) {
  std::string names;
  for (const Quantifier& quantifier : quantifiers) {
    // A trajectory has a quantifier for each trace.
    if (quantifier.paced.value_or(0) != 0) continue;
    names +=
        fmt::format("{}{}{}", names.empty() ? "" : ", ", quantifier.paced ? "the trajectory " : "", quantifier.trace);
  }
  return names;
}

std::string name_in(const Property& property, const Mention& mention) {
  return property.kind == Property::Kind::Hyper
             ? fmt::format("{}[{}]", mention.name, property.quantifiers[mention.trace].trace)
             : mention.name;
}

/// Where there are many, those that differ between the traces come first.
std::vector<std::string> values_of(const Context& context, const Problem& problem, const Witness& witness,
                                   const Blame& blame) {
  std::deque<Mention> wholes;
  std::set<std::pair<std::string, unsigned>> seen;
  for (const Mention& mention : blame.mentions) {
    const Model& model = *problem.models[mention.trace];
    const std::string whole = model.whole_signal(mention.name);
    if (mention.expr == kNoExpr || !seen.emplace(whole, mention.trace).second) continue;
    for (const std::string& part : model.leaves_of(whole)) {
      Mention& own = wholes.emplace_back(mention);
      own.name = part;
      if (const Term* const term = part != whole ? &model.names.at(part).term : nullptr)
        own = {part, own.trace, term->type, term->value};
    }
  }
  std::vector<std::pair<const Mention*, std::string>> values;
  std::unordered_map<std::string_view, std::pair<std::string, bool>> first_and_differs;
  for (const Mention& mention : wholes) {
    const std::string& value =
        values
            .emplace_back(&mention, value_at(context, *problem.models[mention.trace], mention, witness, blame.position))
            .second;
    auto& [first, differs] = first_and_differs.try_emplace(mention.name, value, false).first->second;
    differs |= value != first;
  }
  if (values.size() > kMostValues) {
    std::stable_partition(values.begin(), values.end(),
                          [&](const auto& value) { return first_and_differs[value.first->name].second; });
  }
  std::vector<std::string> shown;
  for (const auto& [mention, value] : std::span(values).first(std::min(values.size(), kMostValues))) {
    shown.push_back(fmt::format("{} = {}", name_in(problem.property, *mention), value));
  }
  if (values.size() > kMostValues) shown.emplace_back("...");
  return shown;
}

std::string cause_of(const Model& model, const Cause& cause) {
  if (cause.differences.empty()) return "Cause: no difference between the runs is needed.";
  std::map<std::pair<Difference::Kind, std::string>, std::set<std::size_t>> steps_of;
  // The inputs of actions have no name here.
  const std::vector<bool> is_of_action = action_inputs(model);
  for (const auto& [variable, step, kind] : cause.differences)
    steps_of[{kind, kind == Difference::Input && is_of_action[variable] ? "" : model.signal_of(variable)}].insert(step);
  std::vector<std::pair<std::pair<Difference::Kind, std::string>, std::set<std::size_t>>> in_order(steps_of.begin(),
                                                                                                   steps_of.end());
  std::stable_sort(in_order.begin(), in_order.end(),
                   [](const auto& a, const auto& b) { return *a.second.begin() < *b.second.begin(); });
  std::vector<std::string> parts;
  for (const auto& [signal, steps] : in_order) {
    const std::string when = steps.size() > kMostValues
                                 ? counted(steps.size(), "step")
                                 : fmt::format("step{} {}", steps.size() == 1 ? "" : "s", fmt::join(steps, ", "));
    parts.push_back(signal.second.empty() ? "the action at " + when
                    : signal.first == Difference::Start
                        ? "the initial '" + signal.second + "'"
                        : fmt::format("{}'{}' at {}",
                                      signal.first == Difference::Choice ? "the model's choice of " : "", signal.second,
                                      when));
  }
  if (parts.size() > kMostValues) {
    parts[kMostValues] = fmt::format("{} more", parts.size() - kMostValues);
    parts.resize(kMostValues + 1);
  }
  const bool needs_remark = cause.differences.size() > 1 && cause.differences.front().kind != Difference::Choice;
  const char* const quality = !needs_remark       ? ""
                              : cause.is_smallest ? " Fewer differences will not do."
                              : cause.is_minimal  ? " None of these could be dropped."
                                                  : "";
  return fmt::format("Cause: a difference in {}.{}", fmt::join(parts, ", and in "), quality);
}

void explain_alternation(const Checked& checked, const Witness& witness, Explanation& explanation) {
  const Property& property = checked.problem->property;
  const std::span<const Quantifier> rest = std::span(property.quantifiers).subspan(property.outer_block());
  const auto block_end =
      std::find_if(rest.begin(), rest.end(), [&](const Quantifier& q) { return q.universal != rest[0].universal; });
  const std::string inner = trace_names({rest.begin(), block_end});
  std::string& lead = explanation.statements.emplace_back().lead;
  if (rest[0].universal == property.quantifiers[0].universal) {
    lead = fmt::format("With these traces, the rest of the formula {} for some choice of {}.",
                       rest[0].universal ? "fails" : "holds", inner);
  } else if (!property.quantifiers[0].universal) {
    lead = fmt::format("With these traces, the rest of the formula holds for every choice of {}.", inner);
  } else if (witness.prefix) {
    lead = fmt::format("No choice of {} fits: the last candidate fails at step {}.", inner, *witness.prefix - 1);
  } else {
    lead = fmt::format("No choice of {} fits these traces.", inner);
  }
  if (!checked.result.inner_rechecked) {
    explanation.remarks.push_back(
        fmt::format("The traces were replayed, but the claim about {} was not checked a second time.", inner));
  }
}

/// A node of some DEFINE.
using Part = std::pair<const Formula*, std::uint32_t>;

/// Follows a Boolean DEFINE down for as long as one operand is the reason for the value.
std::optional<Part> deciding_part(const Model& model, const std::string& name, Evaluator& evaluator, bool& truth) {
  std::optional<Part> part;
  for (auto definition = model.definitions.find(name); definition != model.definitions.end();) {
    const Formula& formula = definition->second;
    std::vector<witness::Kleene> values;
    for (const Formula::Node& node : formula.nodes) {
      const auto value_of = [&](std::uint32_t id) { return values[id]; };
      values.push_back(node.connective == Connective::Atom ? witness::kleene(evaluator(node.atom))
                                                           : witness::combine(node, value_of));
    }
    if (values.back() != witness::kleene(truth)) break;
    part = {&formula, formula.root()};
    for (bool goes_on = true; std::exchange(goes_on, false);) {
      const Formula::Node& node = formula.nodes[part->second];
      if (node.connective == (truth ? Connective::And : Connective::Or)) break;
      std::vector<std::pair<std::uint32_t, bool>> reasons = witness::reasons_for(node, truth);
      if (node.connective != Connective::Implies || truth) std::reverse(reasons.begin(), reasons.end());
      for (const auto& [operand, own_truth] : reasons) {
        if (goes_on || values[operand] != witness::kleene(own_truth)) continue;
        part->second = operand;
        truth = own_truth;
        goes_on = true;
      }
    }
    const Formula::Node& node = formula.nodes[part->second];
    const bool is_name = !node.mentions.empty() && node.mentions.back().expr == node.atom;
    definition = is_name ? model.definitions.find(node.mentions.back().name) : model.definitions.end();
  }
  return part;
}

/// Adds a statement on a part that is read at one step, and one on each DEFINE in it.
void explain_condition(const Context& context, const Checked& checked, const Blame& blame, Explanation& explanation) {
  constexpr std::size_t kMostDefinitions = 3;
  const Problem& problem = *checked.problem;
  const Witness& witness = checked.result.witness.value();
  explanation.statements.push_back({fmt::format("At step {} this is {}:", blame.position, blame.truth),
                                    problem.property.body.nodes[blame.node].span.summary(explanation.longest_excerpt),
                                    values_of(context, problem, witness, blame)});
  Evaluator evaluator(context);
  std::size_t explained = 0;
  for (const Mention& mention : blame.mentions) {
    const Model& model = *problem.models[mention.trace];
    if (!model.definitions.contains(mention.name) || explained == kMostDefinitions) continue;
    evaluator.look_at(std::array{witness.frames(blame.position)[mention.trace]});
    const bool value = evaluator(mention.expr).is(true);
    Blame inner{.position = blame.position, .truth = value};
    const std::optional<Part> part = deciding_part(model, mention.name, evaluator, inner.truth);
    if (!part) continue;
    inner.mentions = witness::mentions_below(*part->first, part->second);
    for (Mention& own : inner.mentions) own.trace = mention.trace;
    const Span& span = part->first->nodes[part->second].span;
    explanation.statements.push_back(
        {fmt::format("{} is {} because this is {} ({}):", name_in(problem.property, mention), value, inner.truth,
                     place_of(span)),
         span.summary(explanation.longest_excerpt), values_of(context, problem, witness, inner)});
    ++explained;
  }
}

void explain_leak(const Context& context, const Checked& checked, Explanation& explanation) {
  for (const auto& [step, signal, bits, span] : leak_chain(context, checked))
    explanation.path.push_back(
        {fmt::format("step {}", step), signal + bits, span.file != nullptr ? place_of(span) : ""});
  const std::vector<std::string> carriers = leak_path(context, checked).carriers;
  if (carriers.empty() && explanation.path.empty()) return;
  const std::span<const std::string> named = std::span(carriers).first(std::min(carriers.size(), kMostValues));
  const std::string through = fmt::format("The difference travels through {}{}.", fmt::join(named, ", "),
                                          carriers.size() > kMostValues ? ", .." : "");
  explanation.remarks.push_back(explanation.path.empty() ? through
                                : carriers.empty()       ? "The path of the difference:"
                                                         : through + " One path of it:");
}

void explain_blame(const Context& context, const Checked& checked, const Blame& blame, Explanation& explanation) {
  const Formula& body = checked.problem->property.body;
  for (const std::uint32_t premise : checked.result.premises)
    explanation.premises.push_back(body.nodes[premise].span.summary(explanation.longest_excerpt));
  const Formula::Node& node = body.nodes[blame.node];
  if (node.connective == Connective::Eventually && !blame.truth) {
    explanation.statements.push_back({fmt::format("From step {} on, this never happens:", blame.position),
                                      body.nodes[node.operands[0]].span.summary(explanation.longest_excerpt)});
  } else if (witness::is_temporal(node.connective) && !witness::unfolding_of(node.connective).is_past) {
    explanation.statements.push_back({fmt::format("On the run from step {} this is {}:", blame.position, blame.truth),
                                      node.span.summary(explanation.longest_excerpt)});
  } else {
    explain_condition(context, checked, blame, explanation);
  }
  for (const auto& [id, is_positive, is_settled] : spec::witness_conjuncts(checked.problem->property)) {
    if (is_positive || body.nodes[id].connective != Connective::Eventually || !checked.result.witness.value().prefix ||
        checked.result.is_open_prefix)
      continue;
    explanation.statements.push_back(
        {"The inputs can go on for ever so that this never happens:",
         body.nodes[body.nodes[id].operands[0]].span.summary(explanation.longest_excerpt)});
  }
  if (checked.result.cause) explanation.remarks.push_back(cause_of(*checked.problem->models[0], *checked.result.cause));
  explain_leak(context, checked, explanation);
}

void explain_attempt(const Context& context, const Checked& checked, const Attempt& attempt, Explanation& explanation) {
  const Property& property = checked.problem->property;
  const char* const verb = property.is_cover() ? "succeeds" : "fails";
  const std::string outcome = attempt.end           ? fmt::format("{} at step {}", verb, *attempt.end)
                              : property.is_cover() ? "succeeds on this endless run"
                                                    : "never ends";
  const bool has_part = attempt.part.file != nullptr && attempt.part.begin != property.span.begin;
  Explanation::Statement& statement = explanation.statements.emplace_back();
  statement.lead =
      fmt::format("The attempt that began at step {} {}{}", attempt.start, outcome, has_part ? ", in:" : ".");
  if (has_part) statement.subformula = attempt.part.summary(explanation.longest_excerpt);
  if (attempt.end)
    statement.values = values_of(context, *checked.problem, checked.result.witness.value(),
                                 {.position = *attempt.end, .mentions = property.body.nodes[0].mentions});
}

/// For an operator of CTL whose value no one path can show.
std::optional<Explanation::Statement> in_words(const Formula& body, const Claim& claim,
                                               const Explanation& explanation) {
  const Formula::Node& node = body.nodes[claim.node];
  if (node.paths != (claim.truth ? Paths::All : Paths::Some) || node.window || node.operands.size() != 1) return {};
  const char* const verb = node.connective == Connective::Next         ? "next meets this"
                           : node.connective == Connective::Eventually ? "reaches this"
                                                                       : "keeps this true for ever";
  return Explanation::Statement{fmt::format("So {} path from there {}:", claim.truth ? "every" : "no", verb),
                                body.nodes[node.operands[0]].span.summary(explanation.longest_excerpt)};
}

void explain_claims(const Context& context, const Checked& checked, Explanation& explanation) {
  const Formula& body = checked.problem->property.body;
  const std::vector<bool> is_branching = witness::branching_nodes(body);
  for (const Claim& claim : checked.result.claims) {
    if (claim.last == claim.first && !is_branching[claim.node]) {
      explain_condition(context, checked,
                        {claim.node, claim.first, claim.truth, witness::mentions_below(body, claim.node)}, explanation);
      continue;
    }
    const std::string when = !claim.last                 ? fmt::format("At every step from {} on", claim.first)
                             : claim.last == claim.first ? fmt::format("At step {}", claim.first)
                                                         : fmt::format("At steps {} to {}", claim.first, *claim.last);
    explanation.statements.push_back({fmt::format("{} this is {}:", when, claim.truth),
                                      body.nodes[claim.node].span.summary(explanation.longest_excerpt)});
    if (std::optional<Explanation::Statement> words = in_words(body, claim, explanation))
      explanation.statements.push_back(std::move(*words));
  }
}

}  // namespace

std::optional<Attempt> attempt_in(const Context& context, const Checked& checked) {
  const Assertion* const assertion = checked.problem->property.assertion.get();
  if (assertion == nullptr || !checked.result.witness) return {};
  const Witness& witness = *checked.result.witness;
  Evaluator evaluator(context);
  std::optional<Attempt> first;
  for (const auto& [truths, find_attempt] : assertion->monitors) {
    std::vector<std::vector<bool>> steps(witness.answer_length());
    for (std::size_t step = 0; step < steps.size(); ++step) {
      evaluator.look_at(witness.frames(step));
      for (const ExprId truth : truths) steps[step].push_back(evaluator(truth).is(true));
    }
    const std::optional<Attempt> own = find_attempt(steps, witness.prefix ? std::nullopt : witness.loop);
    if (own && (!first || own->end.value_or(SIZE_MAX) < first->end.value_or(SIZE_MAX))) first = own;
  }
  return first;
}

Explanation explain(const Context& context, const Checked& checked, std::size_t longest_excerpt) {
  const Witness& witness = checked.result.witness.value();
  Explanation explanation{longest_excerpt};
  if (checked.problem->property.is_branching()) {
    explain_claims(context, checked, explanation);
  } else if (const std::optional<Attempt> attempt = attempt_in(context, checked)) {
    explain_attempt(context, checked, *attempt, explanation);
  } else if (checked.result.blame) {
    explain_blame(context, checked, *checked.result.blame, explanation);
  } else {
    explain_alternation(checked, witness, explanation);
  }
  if (!witness.loop || witness.prefix) return explanation;
  explanation.remarks.insert(explanation.remarks.begin(), fmt::format("After step {} comes step {} again, for ever.",
                                                                      witness.length() - 1, *witness.loop));
  for (std::size_t trace = 0; trace < witness.traces.size(); ++trace) {
    const Model& model = *checked.problem->models[trace];
    const std::vector<VarId> drifting = witness::drifting_variables(model, witness.traces[trace], *witness.loop);
    if (drifting.empty()) continue;
    explanation.remarks.insert(
        explanation.remarks.begin() + 1,
        fmt::format("Variables that cannot affect the formula, such as '{}', take longer to repeat.",
                    model.variables[drifting[0]].name));
    break;
  }
  return explanation;
}

}  // namespace hypersafe::report
