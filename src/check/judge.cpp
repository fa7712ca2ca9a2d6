#include "check/judge.hpp"

#include "check/confirm.hpp"
#include "witness/truth.hpp"

namespace hypersafe::check {
namespace {

using engines::CheckedUpTo;
using engines::FaultMet;
using engines::Found;
using engines::GaveUp;
using engines::Proved;

Ruling blocked(Ruling ruling, const Answer& obstacle) {
  ruling.verdict = Verdict::Unknown;
  ruling.reason = std::get<GaveUp>(obstacle.outcome).reason;
  ruling.is_blocked = true;
  ruling.answer.outcome = obstacle.outcome;
  ruling.answer.notes = obstacle.notes;
  return ruling;
}

/// It has a verdict, or has found that a model has no trace.
bool is_complete(const Ruling& ruling) {
  return !ruling.fault && (!ruling.reason || ruling.reason == Reason::NoTraces);
}

}  // namespace

const Witness* Ruling::witness() const {
  const Found* const found = answer.as<Found>();
  return found != nullptr && reason != Reason::NoTraces ? &found->witness.value() : nullptr;
}

Judge::Judge(Session& session, Portfolio& portfolio, FollowUps& follow_ups, const Problem& problem, bool wants_shortest)
    : session_(session),
      portfolio_(portfolio),
      follow_ups_(follow_ups),
      problem_(problem),
      wants_shortest_(wants_shortest),
      is_universal_(problem.property.quantifiers[0].universal),
      is_invariant_(problem.property.kind == Property::Kind::Invariant) {
  spec::NormalForm form(session.context.exprs, problem.property.body);
  const spec::Goal goal = spec::witness_goal(form, problem.property);
  needs_lasso_ = witness_task(problem, Stuttering::None).needs_lasso(goal);
  shows_loop_ = goal.denies_eventuality && !problem.property.alternates();
}

const Task& Judge::search_under(Stuttering stuttering) {
  const auto [entry, is_new] = searches_.try_emplace(stuttering, witness_task(problem_, stuttering));
  if (is_new) {
    entry->second.depth = session_.options.depth.value_or(kAnyDepth);
    entry->second.wants_shortest = wants_shortest_;
    entry->second.may_repeat_inputs = !shows_loop_;
    entry->second.checkpoint = session_.next_checkpoint();
  }
  return entry->second;
}

Ruling Judge::rule() {
  const auto may_improve = [&](const auto& search) { return portfolio_.may_improve(search.second); };
  Pending<Ruling> ruling = deliberate();
  while (!ruling || (ruling->is_blocked && std::any_of(searches_.begin(), searches_.end(), may_improve))) {
    portfolio_.wait();
    ruling = deliberate();
  }
  portfolio_.stop_all();
  return std::move(*ruling);
}

Pending<Ruling> Judge::deliberate() {
  // An invariant ranges over all reachable states, whatever the dead ends.
  const DeadEnds reading = is_invariant_ ? DeadEnds::Ignore : session_.options.dead_ends;
  Pending<Ruling> ruling = rule_on(search_under(reading == DeadEnds::Stutter ? Stuttering::All : Stuttering::None));
  if (!ruling || reading != DeadEnds::Compare || !is_complete(*ruling)) return ruling;
  return compare_readings(std::move(*ruling));
}

Pending<Ruling> Judge::compare_readings(Ruling ignoring) {
  const bool has_no_traces = ignoring.reason == Reason::NoTraces;
  const engines::Known met = has_no_traces ? engines::Known::NotLookedAt : ignoring.answer.dead_ends;
  // Stuttering only adds traces, so without alternation a witness stays one.
  const bool has_lasting_witness = ignoring.witness() != nullptr && !problem_.property.alternates();
  if (met == engines::Known::No || has_lasting_witness || !follow_ups_.may_have_dead_end()) return ignoring;
  if (met == engines::Known::NotLookedAt) {
    const Pending<Finding<DeadEnd>> dead_end = follow_ups_.dead_end(SIZE_MAX);
    if (!dead_end) return {};
    if (!dead_end->found && !dead_end->obstacle) return ignoring;
  }

  Pending<Ruling> stuttering = rule_on(search_under(Stuttering::DeadEnds));
  if (stuttering && stuttering->answer.as<GaveUp>() != nullptr) stuttering->is_blocked = true;
  if (!stuttering || !is_complete(*stuttering)) return stuttering;
  if (stuttering->verdict == ignoring.verdict) return ignoring;
  Ruling split = ignoring.witness() != nullptr ? ignoring : *stuttering;
  if (split.witness() == nullptr) split.answer.outcome = Proved{};
  split.verdict = Verdict::Unknown;
  split.reason = Reason::Deadlock;
  split.if_ignored = ignoring.verdict;
  split.if_stuttered = stuttering->verdict;
  return split;
}

Pending<Ruling> Judge::rule_on(const Task& search) {
  const std::optional<Answer> answer = portfolio_.ask(search, {.is_in_plan_order = search.depth != kAnyDepth});
  if (!answer) return watch_for_faults(search);
  follow_ups_.learn_from(*answer);
  return weigh(search, *answer);
}

/// A symbolic search steps round faults, and may go on for ever past a shallow one.
Pending<Ruling> Judge::watch_for_faults(const Task& search) {
  if (!portfolio_.is_slow() || search.alternates() || search.property().skips_steps()) return {};
  const Pending<Finding<Fault>> fault = follow_ups_.first_fault(search, search.depth, 0, {.is_background = true});
  if (!fault || !fault->found || fault->obstacle) return {};
  return weigh_fault(search, *fault->found);
}

Ruling Judge::ruling_of(const Task& search, const Answer& answer) const {
  Ruling ruling{.search = search, .answer = answer};
  if (const GaveUp* const gave_up = answer.as<GaveUp>()) {
    ruling.reason = gave_up->reason;
  } else if (answer.as<CheckedUpTo>() != nullptr) {
    ruling.reason = Reason::Depth;
  } else {
    ruling.verdict = (answer.as<Found>() != nullptr) == is_universal_ ? Verdict::Violated : Verdict::Holds;
  }
  return ruling;
}

/// A fault that takes no more steps than this may come before the answer. "Holds" needs that there is none at all.
Depth Judge::depth_to_clear(const Answer& answer) const {
  // Positions and steps cannot be compared, so any fault comes first.
  if (problem_.property.skips_steps() && answer.as<GaveUp>() == nullptr) return kAnyDepth;
  if (const FaultMet* const fault = answer.as<FaultMet>()) return std::max<Depth>(fault->steps, 1);
  if (const CheckedUpTo* const checked = answer.as<CheckedUpTo>()) return checked->depth;
  if (const GaveUp* const gave_up = answer.as<GaveUp>()) return cause_of(gave_up->reason) ? 0 : answer.stats.depth;
  if (answer.as<Proved>() != nullptr || !is_universal_) return kAnyDepth;
  const Witness& witness = answer.as<Found>()->witness.value();
  if (witness.prefix || problem_.property.alternates()) return witness.answer_length();
  // The shortest lasso is no longer than this one is once the formula's memory of the past repeats too.
  const std::size_t past = witness::past_depth(problem_.property.body);
  return witness.length() + (past == 0 ? 0 : (past + 1) * (witness.length() - witness.loop.value()));
}

Pending<Ruling> Judge::weigh(const Task& search, const Answer& answer) {
  Ruling ruling = ruling_of(search, answer);
  Pending<Finding<Fault>> first = follow_ups_.first_fault(search, depth_to_clear(answer), answer.spec_fault_free);
  if (!first) return {};
  if (first->obstacle) return answer.as<GaveUp>() != nullptr ? ruling : blocked(ruling, *first->obstacle);

  const FaultMet* const met = answer.as<FaultMet>();
  if (met != nullptr && !first->found) {
    if (!search.alternates() || !met->is_in_spec) throw std::logic_error("a fault that a search met is not reachable");
    first->found = Fault{met->steps, fault_of(session_.context, search, *met)};
  }
  if (!first->found) return ruling.reason ? ruling : require_traces(std::move(ruling));

  const Found* const found = answer.as<Found>();
  const bool may_be_shorter = needs_lasso_ ? answer.as<Proved>() == nullptr : found != nullptr && !found->is_shortest;
  if (may_be_shorter) return weigh_fault(search, *first->found);
  return Ruling{.fault = first->found};
}

/// Only a counterexample of fewer steps comes before a fault.
Pending<Ruling> Judge::weigh_fault(const Task& search, const Fault& fault) {
  if (!is_universal_ || search.alternates() || search.property().skips_steps() || fault.steps <= 1)
    return Ruling{.fault = fault};
  Task shorter = search;
  shorter.question = needs_lasso_ ? Task::Question::ShortLasso : Task::Question::Traces;
  shorter.depth = fault.steps - 1;
  shorter.checkpoint.clear();
  const std::optional<Answer> answer = portfolio_.ask(shorter);
  if (!answer) return {};
  if (answer->as<Found>() != nullptr || answer->as<GaveUp>() != nullptr) return ruling_of(shorter, *answer);
  return Ruling{.fault = fault};
}

/// Any property would hold of a model without traces. A circuit's assumptions are looked into later, and only briefly.
Pending<Ruling> Judge::require_traces(Ruling ruling) {
  const std::size_t shown = ruling.witness() != nullptr ? ruling.witness()->traces.size() : 0;
  for (const Model* model : std::span(problem_.models).subspan(shown)) {
    if (model->has_assumptions && !model->stutters(ruling.search.stuttering) && !problem_.property.alternates())
      continue;
    const Pending<Finding<const Model*>> empty = follow_ups_.without_traces(*model, ruling.search, false);
    if (!empty) return {};
    if (empty->obstacle) return blocked(ruling, *empty->obstacle);
    if (!empty->found) continue;
    ruling.verdict = Verdict::Unknown;
    ruling.reason = Reason::NoTraces;
    break;
  }
  return ruling;
}

}  // namespace hypersafe::check
