#include "report/phrases.hpp"

#include <fmt/format.h>

#include "base/collections.hpp"
#include "report/proof.hpp"

namespace hypersafe::report {
namespace {

std::string under_reading(const UnderReading& reading) {
  const auto& [verdict, distance] = reading;
  if (distance) return "it is " + text_of(*distance);
  return verdict == Verdict::Unknown ? "the model has no trace"
         : verdict == Verdict::Holds ? "it holds"
                                     : "it is violated";
}

std::string why_unknown(const Decision& result, Reason reason) {
  switch (reason) {
    case Reason::Unsupported: return "PSL is not checked; CTL, LTL, invariants and HyperLTL are.";
    case Reason::Hypothesis: return "The verdict rests on a learned model, which is only a hypothesis.";
    case Reason::NoTraces:
      return "A model has no trace: no initial state, or no infinite path that is fair and keeps its assumptions. Any "
             "property would hold of it.";
    case Reason::Undefined:
      return "There is no leak if each x is the same in both runs, but there is one if it is not, and synthesis may "
             "make "
             "an x anything, even the secret. Give it a value, or read every x as 0 with --zero-init.";
    case Reason::Role:
      return "There is no leak under the usual reading of the model, but there may be one under another.";
    case Reason::Vacuous:
      return "Nothing is ever observed once the secret differs: it cannot differ, or the reset, the conditions or the "
             "assumptions leave no step to observe. Any design would pass.";
    case Reason::Deadlock:
      return fmt::format(
          "The verdict depends on what a dead end means: with --deadlock ignore {}, and with --deadlock stutter {}.",
          under_reading(result.if_ignored), under_reading(result.if_stuttered));
    default:
      return result.stats.depth == 0 ? why_stopped(reason) : why_stopped(reason) + " " + covered_by(result.stats);
  }
}

std::vector<std::string> account_of(const UnfinishedSearch& search) {
  std::vector<std::string> lines{fmt::format("It was stopped in {}.", search.phase)};
  for (const auto& [engine, method, seconds, depth, states] : search.engines) {
    lines.push_back(fmt::format("Engine {}: {:.1f} s{}{}{}.", engine, seconds, method.empty() ? "" : ", at " + method,
                                depth == 0 ? "" : fmt::format(", depth {}", depth),
                                states == 0 ? "" : ", " + counted(states, "state")));
  }
  return lines;
}

}  // namespace

const char* name_of(Verdict verdict) {
  constexpr std::array kNames{"holds", "violated", "unknown"};
  return kNames[static_cast<std::size_t>(verdict)];
}

const char* name_of(Reason reason) {
  constexpr std::array kNames{"timeout",   "memory",      "interrupted", "states", "hypothesis", "depth",   "deadlock",
                              "no_traces", "unsupported", "too_wide",    "failed", "undefined",  "vacuous", "role"};
  return kNames[static_cast<std::size_t>(reason)];
}

std::string text_of(const Distance& distance) {
  if (distance.kind == Distance::Steps) return std::to_string(distance.steps);
  return distance.kind == Distance::Infinity ? "infinity" : "undefined";
}

std::string headline_of(const Decision& result) {
  return result.distance ? "value " + text_of(*result.distance) : name_of(result.verdict);
}

std::string counted(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", fmt::group_digits(count), noun, count == 1 ? "" : "s");
}

std::string place_of(const Span& span) {
  const Location location = Location::of(span);
  return fmt::format("{}:{}", location.file, location.line);
}

std::string title_of(const Checked& checked) {
  constexpr std::array kKinds{"property", "LTLSPEC", "INVARSPEC", "spec", "SPEC", "COMPUTE", "COMPUTE"};
  const Property& property = checked.problem->property;
  const char* const kind = property.is_cover()             ? "cover"
                           : property.assertion != nullptr ? "assertion"
                                                           : kKinds[static_cast<std::size_t>(property.kind)];
  const std::string title = fmt::format("{} {}", kind, checked.name());
  return property.instance.empty() || !property.name.empty() ? title : title + " in " + property.instance;
}

std::string counts_of(std::span<const Checked> results) {
  std::vector<std::string> counts;
  for (const Verdict verdict : {Verdict::Violated, Verdict::Unknown, Verdict::Holds}) {
    const auto count = std::count_if(results.begin(), results.end(),
                                     [&](const Checked& checked) { return checked.result.verdict == verdict; });
    if (count != 0)
      counts.push_back(fmt::format("{} {}", count, verdict == Verdict::Holds && count > 1 ? "hold" : name_of(verdict)));
  }
  const auto vacuous = std::count_if(results.begin(), results.end(),
                                     [](const Checked& checked) { return checked.result.is_vacuous == true; });
  return fmt::format("{} properties: {}{}", results.size(), fmt::join(counts, ", "),
                     vacuous == 0 ? "" : fmt::format(" ({} vacuously)", vacuous));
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

std::string covered_by(const Stats& stats) {
  return fmt::format("Every run of up to {} was checked.", counted(stats.depth, "step"));
}

std::vector<std::string> findings_of(const Checked& checked) {
  const Decision& result = checked.result;
  const Property& property = checked.problem->property;
  std::vector<std::string> findings = result.notes;
  if (result.roles) append(findings, summary_of(*result.roles));
  if (result.reason) {
    // For trajectories and for assertions, a note says what is not supported.
    if (result.reason != Reason::Unsupported || (property.trajectories() == 0 && property.assertion == nullptr))
      findings.push_back(why_unknown(result, *result.reason));
    if (result.stats.unfinished && cause_of(*result.reason)) append(findings, account_of(*result.stats.unfinished));
    if (result.roles) append(findings, summary_of(result.stats.registers));
    if (result.is_open_prefix)
      findings.emplace_back(
          "The runs below settle the formula if they can go on for ever, fairly and within the premises. No such "
          "continuation was found in time.");
  } else if (!result.witness) {
    const char* const outcome = result.distance                    ? "Computed"
                                : result.verdict == Verdict::Holds ? "Proved"
                                : property.is_cover()              ? "No run reaches it. Shown"
                                                                   : "No such traces exist. Shown";
    const std::string size = result.stats.states == 0 ? "" : ": " + counted(result.stats.states, "state");
    findings.push_back(fmt::format("{} by {}{}.", outcome, result.method, size));
    if (result.is_rechecked) findings.back() += " Independent code has rechecked the invariant.";
  }
  if (const std::optional<bool> made = result.stats.made_concrete; made && (*made || result.reason)) {
    findings.emplace_back(*made ? "The solver gave up on a term, which was given a concrete value."
                                : "No term was made concrete.");
  }
  if (result.distance && result.distance->kind == Distance::Undefined)
    findings.emplace_back("One of its two conditions is never true.");
  for (const std::uint32_t id : result.idle_implications) {
    constexpr std::size_t kLongestPart = 200;
    const std::vector<Formula::Node>& nodes = checked.problem->property.body.nodes;
    findings.push_back(fmt::format("Warning: '{}' is never true, so this holds vacuously: {}",
                                   nodes[nodes[id].operands[0]].span.summary(kLongestPart),
                                   nodes[id].span.summary(kLongestPart)));
  }
  if (result.is_vacuous == true && result.idle_implications.empty()) {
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
  const bool refutes = checked.refutes();
  const std::string length = counted(witness.answer_length(), witness.runs.empty() ? "step" : "observation");
  if (checked.result.is_saved) return "The saved traces, " + length;
  if (checked.result.is_open_prefix)
    return (refutes ? "The start of a possible counterexample, " : "The start of a possible example, ") + length;
  if (checked.problem->property.is_cover() && !checked.result.reason)
    return fmt::format("It is reached by this {}run of {}, found by {}", checked.result.is_shortest ? "shortest " : "",
                       length, checked.result.method);
  const char* const kind = checked.result.is_shortest ? (refutes ? "Shortest counterexample" : "Shortest example")
                           : refutes                  ? "Counterexample"
                                                      : "Example";
  const char* const reading = checked.result.reason == Reason::Undefined  ? " if x may differ"
                              : checked.result.reason == Reason::Role     ? " under that reading"
                              : checked.result.reason != Reason::Deadlock ? ""
                              : checked.result.witness_stutters           ? " if dead ends stutter"
                                                                          : " if dead ends are ignored";
  return fmt::format("{}{}, {}, found by {}", kind, reading, length, checked.result.method);
}

}  // namespace hypersafe::report
