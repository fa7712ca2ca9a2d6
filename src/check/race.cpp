#include "check/race.hpp"

namespace hypersafe::check {
namespace {

using engines::Evidence;

/// Every engine that looks this far comes upon the same.
bool is_inevitable(const Evidence& evidence) {
  const auto* const found = evidence.as<engines::Found>();
  return evidence.as<engines::FaultMet>() != nullptr || (found != nullptr && found->witness && found->witness->prefix);
}

/// Where engines give up for different reasons, the user hears first of what is in their own hands.
int urgency_of(Reason reason) {
  return reason == Reason::Failed ? 0 : reason == Reason::TooWide ? 1 : reason == Reason::Memory ? 2 : 3;
}

const char* purpose_of(const Task& task) {
  switch (task.question) {
    case Task::Question::ModelFault: return "the search for faults of the model";
    case Task::Question::SpecFault: return "the search for faults of the spec";
    case Task::Question::DeadEnd: return "the search for dead ends";
    case Task::Question::Branching: return "the evaluation of the formula";
    case Task::Question::Census: return "the count of the states";
    default:
      return !task.wants_witness                        ? "the search for any runs that meet the premises"
             : task.property().quantifiers[0].universal ? "the search for a counterexample"
                                                        : "the search for an example";
  }
}

}  // namespace

Race::Race(Task own_task, Facts own_facts, const Terms& own_terms, const Candidates& candidates)
    : task(std::move(own_task)), facts(std::move(own_facts)), terms(own_terms) {
  Schedule schedule = schedule_for(task, facts, candidates, terms.is_in_plan_order);
  for (const Schedule::Slot& slot : schedule.slots) runners.push_back({slot});
  notes = std::move(schedule.notes);
}

bool Race::settles(const Evidence& evidence) const {
  if (const auto* const checked = evidence.as<engines::CheckedUpTo>())
    return checked->depth >= task.depth || task.most_states != SIZE_MAX;
  return evidence.as<engines::GaveUp>() == nullptr;
}

std::optional<std::size_t> Race::winner() const {
  bool is_first_left = true;
  for (std::size_t i = 0; i < runners.size(); ++i) {
    if (runners[i].state != Runner::State::Ended) {
      is_first_left = false;
      continue;
    }
    const Evidence& evidence = runners[i].evidence.value();
    if (settles(evidence) && (is_first_left || !terms.is_in_plan_order || is_inevitable(evidence))) return i;
  }
  return {};
}

bool Race::has_open_contender() const {
  const auto own = std::span(runners).first(winner().value_or(runners.size()));
  return std::any_of(own.begin(), own.end(), [](const Runner& runner) { return runner.state != Runner::State::Ended; });
}

// A search that can only refute gets dearer with each level by nature, and its depth says nothing about a proof.
double Race::pace_of(const Runner& runner) const {
  const bool only_refutes = runner.slot.fit.only_refutes;
  double pace = only_refutes ? 1 : runner.course.steadiness();
  for (const Runner& rival : runners) {
    if (rival.state == Runner::State::Running && (only_refutes || !rival.slot.fit.only_refutes))
      pace = std::min(pace, runner.course.pace_beside(rival.course));
  }
  return std::max(pace, tuning::kLeastPace);
}

std::optional<Answer> Race::answer() const {
  if (const std::optional<std::size_t> first = winner()) return Answer{runners[*first].evidence.value()};
  if (has_open_contender()) return {};
  for (const Runner& runner : runners) {
    if (runner.failure && !terms.seconds && !terms.is_background) std::rethrow_exception(runner.failure);
  }
  return merge_failures();
}

Answer Race::merge_failures() const {
  Answer answer{{}, notes};
  std::optional<Reason> reason;
  std::vector<EngineReport> reports;
  Stats largest;
  RegistersSoFar registers;
  for (const Runner& runner : runners) {
    const Evidence& evidence = runner.evidence.value();
    const auto* const gave_up = evidence.as<engines::GaveUp>();
    const Reason own = gave_up != nullptr ? gave_up->reason : Reason::TooWide;
    if (gave_up != nullptr && !gave_up->why.empty()) answer.notes.push_back(gave_up->why);
    if (!reason || evidence.stats.depth > answer.stats.depth) {
      answer.method = evidence.method;
      answer.stats = evidence.stats;
    }
    if (runner.tries != 0) {
      reports.push_back({runner.slot.engine->name(), evidence.method, runner.course.seconds(), evidence.stats.depth,
                         std::max(evidence.stats.states, evidence.stats.model_states)});
    }
    if (!reason || evidence.stats.states + evidence.stats.model_states > largest.states + largest.model_states)
      largest = evidence.stats;
    keep_longer_lists(registers, evidence.stats.registers);
    const std::optional<Witness>& prefix = evidence.open_prefix;
    if (prefix && (!answer.open_prefix || prefix->prefix < answer.open_prefix->prefix)) answer.open_prefix = prefix;
    if (!reason || urgency_of(own) > urgency_of(*reason)) reason = own;
  }
  answer.stats.registers = std::move(registers);
  answer.stats.states = largest.states;
  answer.stats.transitions = largest.transitions;
  answer.stats.model_states = largest.model_states;
  answer.stats.unfinished = {purpose_of(task), std::move(reports)};
  // Why other engines stayed out is beside the point if the formula itself is not decided.
  if (reason == Reason::Unsupported)
    answer.notes.erase(answer.notes.begin(), answer.notes.begin() + static_cast<std::ptrdiff_t>(notes.size()));
  answer.outcome = engines::GaveUp{reason.value_or(Reason::TooWide)};
  return answer;
}

}  // namespace hypersafe::check
