#include "report/phrases.hpp"

#include <fmt/format.h>

#include <set>

#include "report/leak_path.hpp"
#include "report/trace_table.hpp"
#include "witness/replay.hpp"
#include "witness/unfolding.hpp"

namespace hypersafe::report {
namespace {

constexpr std::size_t kLongestExcerpt = 300;
constexpr std::size_t kMostValues = 8;

std::string trace_names(std::span<const Quantifier> quantifiers) {
  std::string names;
  for (const Quantifier& quantifier : quantifiers) names += (names.empty() ? "" : ", ") + quantifier.trace;
  return names;
}

std::string under_reading(Verdict verdict) {
  return verdict == Verdict::Unknown ? "the model has no trace"
         : verdict == Verdict::Holds ? "it holds"
                                     : "it is violated";
}

std::string why_unknown(const Result& result, Reason reason) {
  const std::string covered = fmt::format("Every run of up to {} was checked.", counted(result.stats.depth, "step"));
  switch (reason) {
    case Reason::Unsupported: return "This logic is not checked; LTLSPEC, INVARSPEC and HyperLTL are.";
    case Reason::Hypothesis: return "The verdict rests on a learned model, which is only a hypothesis.";
    case Reason::NoTraces:
      return "A model has no trace: no initial state, or no infinite path that is fair and keeps its assumptions. Any "
             "property would hold of it.";
    case Reason::Undefined:
      return "There is no leak if each x is the same in both runs, but there is one if it is not, and synthesis may "
             "make "
             "an x anything, even the secret. Give it a value, or read every x as 0 with --zero-init.";
    case Reason::Vacuous:
      return "Nothing is ever observed once the secret differs: it cannot differ, or the reset, the conditions or the "
             "assumptions leave no step to observe. Any design would pass.";
    case Reason::Deadlock:
      return fmt::format(
          "The verdict depends on what a dead end means: with --deadlock ignore {}, and with --deadlock stutter {}.",
          under_reading(result.if_ignored), under_reading(result.if_stuttered));
    default: return result.stats.depth == 0 ? why_stopped(reason) : why_stopped(reason) + " " + covered;
  }
}

/// Where there are many, those that differ between the traces come first.
std::vector<std::string> values_of(const Context& context, const Problem& problem, const Witness& witness,
                                   const Blame& blame) {
  const Property& property = problem.property;
  std::deque<Mention> wholes;
  std::set<std::pair<std::string, unsigned>> seen;
  for (const Mention& mention : blame.mentions) {
    const std::string whole = problem.models[mention.trace]->whole_signal(mention.name);
    if (mention.expr != kNoExpr && seen.emplace(whole, mention.trace).second) wholes.emplace_back(mention).name = whole;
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
    const std::string trace =
        property.kind == Property::Kind::Hyper ? '[' + property.quantifiers[mention->trace].trace + ']' : "";
    shown.push_back(fmt::format("{}{} = {}", mention->name, trace, value));
  }
  if (values.size() > kMostValues) shown.emplace_back("...");
  return shown;
}

std::string cause_of(const Model& model, const Cause& cause) {
  if (cause.differences.empty()) return "Cause: no difference between the runs is needed.";
  std::map<std::pair<Difference::Kind, std::string>, std::set<std::size_t>> steps_of;
  for (const auto& [variable, step, kind] : cause.differences) steps_of[{kind, model.signal_of(variable)}].insert(step);
  std::vector<std::pair<std::pair<Difference::Kind, std::string>, std::set<std::size_t>>> in_order(steps_of.begin(),
                                                                                                   steps_of.end());
  std::stable_sort(in_order.begin(), in_order.end(),
                   [](const auto& a, const auto& b) { return *a.second.begin() < *b.second.begin(); });
  std::vector<std::string> parts;
  for (const auto& [signal, steps] : in_order) {
    const std::string when = steps.size() > kMostValues
                                 ? counted(steps.size(), "step")
                                 : fmt::format("step{} {}", steps.size() == 1 ? "" : "s", fmt::join(steps, ", "));
    parts.push_back(signal.first == Difference::Start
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
  if (!property.quantifiers[0].universal) {
    explanation.lead = fmt::format("With these traces, the rest of the formula holds for every choice of {}.", inner);
  } else if (witness.prefix) {
    explanation.lead =
        fmt::format("No choice of {} fits: the last candidate fails at step {}.", inner, *witness.prefix - 1);
  } else {
    explanation.lead = fmt::format("No choice of {} fits these traces.", inner);
  }
  if (!checked.result.inner_rechecked) {
    explanation.remarks.push_back(
        fmt::format("The traces were replayed, but the claim about {} was not checked a second time.", inner));
  }
}

}  // namespace

const char* name_of(Verdict verdict) {
  constexpr std::array kNames{"holds", "violated", "unknown"};
  return kNames[static_cast<std::size_t>(verdict)];
}

const char* name_of(Reason reason) {
  constexpr std::array kNames{"timeout",   "memory",      "interrupted", "states", "hypothesis", "depth",  "deadlock",
                              "no_traces", "unsupported", "too_wide",    "failed", "undefined",  "vacuous"};
  return kNames[static_cast<std::size_t>(reason)];
}

std::string counted(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", fmt::group_digits(count), noun, count == 1 ? "" : "s");
}

std::string place_of(const Span& span) {
  const Location location = Location::of(span);
  return fmt::format("{}:{}", location.file, location.line);
}

std::string title_of(const Checked& checked) {
  constexpr std::array kKinds{"property", "LTLSPEC", "INVARSPEC", "spec"};
  const Property& property = checked.problem->property;
  const std::string title = fmt::format("{} {}", kKinds[static_cast<std::size_t>(property.kind)], checked.name());
  return property.instance.empty() || !property.name.empty() ? title : title + " in " + property.instance;
}

std::string why_stopped(Reason reason) {
  switch (reason) {
    case Reason::Timeout: return "The time ran out (--timeout).";
    case Reason::Memory: return "The memory ran out (--memory).";
    case Reason::TooWide: return "No exhaustive search was possible.";
    case Reason::Failed: return "The engine failed.";
    case Reason::States:
      return "The model outgrew its limit (--max-states). A black box that matches brackets needs --call and --return.";
    case Reason::Hypothesis: return "That is no proof: a learned model is only a hypothesis.";
    case Reason::Depth: return "The search was cut at its bound (--depth).";
    default: return "The search was interrupted.";
  }
}

std::vector<std::string> findings_of(const Checked& checked) {
  const Result& result = checked.result;
  std::vector<std::string> findings = result.notes;
  if (result.reason) {
    if (checked.problem->property.why_unchecked.empty()) findings.push_back(why_unknown(result, *result.reason));
  } else if (!result.witness) {
    const char* const outcome = result.verdict == Verdict::Holds ? "Proved" : "No such traces exist. Shown";
    const std::string size = result.stats.states == 0 ? "" : ": " + counted(result.stats.states, "state");
    findings.push_back(fmt::format("{} by {}{}.", outcome, result.method, size));
    if (result.is_rechecked) findings.back() += " Independent code has rechecked the invariant.";
  }
  if (const std::optional<bool> made = result.stats.made_concrete; made && (*made || result.reason)) {
    findings.emplace_back(*made ? "The solver gave up on a term, which was given a concrete value."
                                : "No term was made concrete.");
  }
  if (result.is_vacuous == true) {
    findings.emplace_back("Warning: it holds vacuously, because no traces meet its premises.");
  } else if (!result.is_vacuous && result.verdict == Verdict::Holds && !result.is_saved) {
    findings.emplace_back("Whether any traces meet its premises was not determined, so it may hold vacuously.");
  }
  return findings;
}

std::vector<std::string> stats_of(const Stats& stats) {
  std::vector<std::string> lines{fmt::format("{}, {}, depth {}, {:.3f} s", counted(stats.states, "product state"),
                                             counted(stats.transitions, "transition"), stats.depth, stats.seconds)};
  if (stats.model_states != 0) lines.push_back(counted(stats.model_states, "model state"));
  for (const Saving& saving : stats.savings) lines.push_back(saving.reduction + ": " + saving.effect);
  return lines;
}

std::string caption_of(const Checked& checked) {
  const Witness& witness = checked.result.witness.value();
  const bool refutes = checked.problem->property.quantifiers[0].universal;
  const std::string length = counted(witness.answer_length(), witness.runs.empty() ? "step" : "observation");
  if (checked.result.is_saved) return "The saved traces, " + length;
  const char* const kind = checked.result.is_shortest ? (refutes ? "Shortest counterexample" : "Shortest example")
                           : refutes                  ? "Counterexample"
                                                      : "Example";
  const char* const reading = checked.result.reason == Reason::Undefined  ? " if x may differ"
                              : checked.result.reason != Reason::Deadlock ? ""
                              : checked.result.witness_stutters           ? " if dead ends stutter"
                                                                          : " if dead ends are ignored";
  return fmt::format("{}{}, {}, found by {}", kind, reading, length, checked.result.method);
}

Explanation explain(const Context& context, const Checked& checked) {
  const Property& property = checked.problem->property;
  const Witness& witness = checked.result.witness.value();
  Explanation explanation;
  if (const std::optional<Blame>& blame = checked.result.blame) {
    for (const std::uint32_t premise : checked.result.premises) {
      explanation.premises.push_back(property.body.nodes[premise].span.summary(kLongestExcerpt));
    }
    const Formula::Node& node = property.body.nodes[blame->node];
    const bool is_lasting = witness::is_temporal(node.connective) && !witness::unfolding_of(node.connective).is_past;
    explanation.lead = fmt::format("{} {} this is {}:", is_lasting ? "On the run from step" : "At step",
                                   blame->position, blame->truth ? "true" : "false");
    explanation.subformula = node.span.summary(kLongestExcerpt);
    if (checked.result.cause)
      explanation.remarks.push_back(cause_of(*checked.problem->models[0], *checked.result.cause));
    if (!is_lasting) explanation.values = values_of(context, *checked.problem, witness, *blame);
    if (const std::vector<std::string> carriers = leak_path(context, checked).carriers; !carriers.empty()) {
      const std::span<const std::string> named = std::span(carriers).first(std::min(carriers.size(), kMostValues));
      explanation.remarks.push_back(fmt::format("The difference travels through {}{}.", fmt::join(named, ", "),
                                                carriers.size() > kMostValues ? ", ..." : ""));
    }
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
    explanation.remarks.push_back(
        fmt::format("Variables that cannot affect the formula, such as '{}', take longer to repeat.",
                    model.variables[drifting[0]].name));
    break;
  }
  return explanation;
}

}  // namespace hypersafe::report
