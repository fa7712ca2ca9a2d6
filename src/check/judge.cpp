#include "check/judge.hpp"

#include <fmt/core.h>

#include "base/collections.hpp"
#include "check/confirm.hpp"
#include "witness/truth.hpp"

namespace hypersafe::check {
namespace {

using engines::CheckedUpTo;
using engines::Evaluated;
using engines::FaultMet;
using engines::Found;
using engines::GaveUp;
using engines::Proved;

Ruling unknown_for(Ruling ruling, std::optional<Reason> reason) {
  ruling.verdict = Verdict::Unknown;
  ruling.reason = reason;
  ruling.distance.reset();
  return ruling;
}

Ruling blocked(Ruling ruling, const Answer& obstacle) {
  ruling.is_blocked = true;
  ruling.answer.outcome = obstacle.outcome;
  ruling.answer.notes = obstacle.notes;
  ruling.answer.stats.unfinished = obstacle.stats.unfinished;
  return unknown_for(std::move(ruling), std::get<GaveUp>(obstacle.outcome).reason);
}

/// Whether the ruling has a verdict, or has found that a model has no trace.
bool is_complete(const Ruling& ruling) {
  return !ruling.fault && (!ruling.reason || ruling.reason == Reason::NoTraces);
}

/// The rules for one problem: which fault comes first, what a dead end means, and whether there is any trace.
class Hearing {
 public:
  Hearing(Session& session, Judge& judge, const Task& task, EngineChoice engines)
      : session_(session),
        portfolio_(judge.portfolio()),
        traces_(judge.traces()),
        follow_ups_(session, portfolio_, *task.problem),
        task_(task),
        property_(task.property()),
        engines_(engines),
        is_universal_(property_.quantifiers[0].universal) {
    if (task.asks_about_all_states()) return;
    spec::NormalForm form(session.context.exprs, property_.body);
    const spec::Goal goal = goal_of(form, task);
    needs_lasso_ = task.needs_lasso(goal);
    // A prefix is what is sought, but only the loop after it shows why it is a counterexample.
    task_.may_repeat_inputs = !goal.denies_eventuality || property_.alternates();
  }

  /// The engines are stopped only once there is a ruling.
  Ruling rule(DeadEnds reading) {
    const auto may_improve = [&](const auto& search) { return traces_.may_improve(search.second); };
    Pending<Ruling> ruling = deliberate(reading);
    while (!ruling || (ruling->is_blocked && std::any_of(searches_.begin(), searches_.end(), may_improve))) {
      portfolio_.wait();
      ruling = deliberate(reading);
    }
    portfolio_.stop_all();
    return std::move(*ruling);
  }

 private:
  const Task& search_under(Stuttering stuttering) {
    const auto [entry, is_new] = searches_.try_emplace(stuttering, task_);
    if (is_new) {
      entry->second.stuttering = stuttering;
      if (!task_.asks_about_all_states()) entry->second.checkpoint = session_.next_checkpoint();
    }
    return entry->second;
  }

  Pending<Ruling> deliberate(DeadEnds reading) {
    Pending<Ruling> ruling = rule_on(search_under(reading == DeadEnds::Stutter ? Stuttering::All : Stuttering::None));
    if (!ruling || reading != DeadEnds::Compare || !is_complete(*ruling)) return ruling;
    return compare_readings(std::move(*ruling));
  }

  Pending<Ruling> compare_readings(Ruling ignoring) {
    const bool has_no_traces = ignoring.reason == Reason::NoTraces;
    const engines::Known met = has_no_traces ? engines::Known::NotLookedAt : ignoring.answer.dead_ends;
    // Stuttering only adds traces, so in a linear formula without alternation a witness stays one.
    const bool has_lasting_witness =
        ignoring.witness() != nullptr && !property_.alternates() && !property_.is_branching();
    if (met == engines::Known::No || has_lasting_witness || !follow_ups_.may_have_dead_end()) return ignoring;
    if (met == engines::Known::NotLookedAt) {
      const Pending<Finding<DeadEnd>> dead_end = follow_ups_.dead_end(SIZE_MAX, {.engines = engines_});
      if (!dead_end) return {};
      if (!dead_end->found && !dead_end->obstacle) return ignoring;
    }

    Pending<Ruling> stuttering = rule_on(search_under(Stuttering::DeadEnds));
    if (stuttering && stuttering->answer.as<GaveUp>() != nullptr) stuttering->is_blocked = true;
    if (!stuttering || !is_complete(*stuttering)) return stuttering;
    if (stuttering->verdict == ignoring.verdict && stuttering->distance == ignoring.distance) return ignoring;
    // Of a branching formula, only a counterexample tells the readings apart.
    const auto is_telling = [&](const Ruling& own) {
      return own.witness() != nullptr && (!property_.is_branching() || own.verdict == Verdict::Violated);
    };
    Ruling split = is_telling(ignoring) ? ignoring : *stuttering;
    if (!is_telling(split)) split.answer.outcome = Proved{};
    split.if_ignored = {ignoring.verdict, ignoring.distance};
    split.if_stuttered = {stuttering->verdict, stuttering->distance};
    return unknown_for(std::move(split), Reason::Deadlock);
  }

  Pending<Ruling> rule_on(const Task& search) {
    const std::optional<Answer> answer =
        traces_.ask(search, {.is_in_plan_order = search.depth != kAnyDepth, .engines = engines_});
    if (!answer) return watch_for_faults(search);
    follow_ups_.learn_from(*answer);
    return weigh(search, *answer);
  }

  /// Whether the length of a witness can be compared with that of a path to a fault.
  bool counts_steps() const { return !task_.asks_about_all_states() && property_.has_product(); }

  /// A symbolic search steps round faults, and may go on for ever past a shallow one.
  Pending<Ruling> watch_for_faults(const Task& search) {
    if (!portfolio_.is_slow() || !counts_steps()) return {};
    const Pending<Finding<Fault>> fault =
        follow_ups_.first_fault(search, search.depth, 0, {.is_background = true, .engines = engines_});
    if (!fault || !fault->found || fault->obstacle) return {};
    return weigh_fault(search, *fault->found);
  }

  Ruling ruling_of(const Task& search, const Answer& answer) const {
    Ruling ruling{.search = search, .answer = answer};
    if (const GaveUp* const gave_up = answer.as<GaveUp>()) {
      ruling.reason = gave_up->reason;
    } else if (answer.as<CheckedUpTo>() != nullptr) {
      ruling.reason = Reason::Depth;
    } else if (const Evaluated* const value = answer.as<Evaluated>()) {
      ruling.verdict = value->holds ? Verdict::Holds : Verdict::Violated;
      ruling.distance = value->distance;
      if (!value->has_traces) return unknown_for(std::move(ruling), Reason::NoTraces);
    } else {
      ruling.verdict = (answer.as<Found>() != nullptr) == is_universal_ ? Verdict::Violated : Verdict::Holds;
    }
    return ruling;
  }

  /// A fault that takes no more steps than this may come before the answer. "Holds" needs that there is none at all.
  Depth depth_to_clear(const Answer& answer) const {
    // An engine that sees all states meets any fault on its way.
    if (task_.asks_about_all_states())
      return answer.as<FaultMet>() != nullptr && !answer.as<FaultMet>()->path ? kAnyDepth : 0;
    // Positions and steps cannot be compared, so any fault comes first.
    if ((property_.skips_steps() || property_.trajectories() != 0) && answer.as<GaveUp>() == nullptr) return kAnyDepth;
    if (const FaultMet* const fault = answer.as<FaultMet>()) return std::max<Depth>(fault->steps, 1);
    if (const CheckedUpTo* const checked = answer.as<CheckedUpTo>()) return checked->depth;
    if (const GaveUp* const gave_up = answer.as<GaveUp>()) return cause_of(gave_up->reason) ? 0 : answer.stats.depth;
    if (answer.as<Proved>() != nullptr || !is_universal_) return kAnyDepth;
    const Witness& witness = answer.as<Found>()->witness.value();
    if (witness.prefix || property_.alternates()) return witness.answer_length();
    // The shortest lasso is no longer than this one is once the formula's memory of the past repeats too.
    const std::size_t past = witness::past_depth(property_.body);
    return witness.length() + (past == 0 ? 0 : (past + 1) * (witness.length() - witness.loop.value()));
  }

  Pending<Ruling> weigh(const Task& search, const Answer& answer) {
    Ruling ruling = ruling_of(search, answer);
    Pending<Finding<Fault>> first =
        follow_ups_.first_fault(search, depth_to_clear(answer), answer.spec_fault_free, {.engines = engines_});
    if (!first) return {};
    if (first->obstacle) return answer.as<GaveUp>() != nullptr ? ruling : blocked(ruling, *first->obstacle);

    const FaultMet* const met = answer.as<FaultMet>();
    if (met != nullptr && !first->found) {
      const bool is_last_word = search.asks_about_all_states() || (search.alternates() && met->is_in_spec);
      if (!is_last_word || !met->path) throw std::logic_error("a fault that a search met is not reachable");
      first->found = Fault{met->steps, fault_of(session_.context, search, *met)};
    }
    if (!first->found)
      return ruling.reason || search.asks_about_all_states() ? ruling : require_traces(std::move(ruling));

    const Found* const found = answer.as<Found>();
    const bool may_be_shorter = needs_lasso_ ? answer.as<Proved>() == nullptr : found != nullptr && !found->is_shortest;
    if (may_be_shorter) return weigh_fault(search, *first->found);
    return Ruling{.fault = first->found};
  }

  /// Only a counterexample of fewer steps comes before a fault.
  Pending<Ruling> weigh_fault(const Task& search, const Fault& fault) {
    if (!is_universal_ || !counts_steps() || fault.steps <= 1) return Ruling{.fault = fault};
    Task shorter = search;
    shorter.question = needs_lasso_ ? Task::Question::ShortLasso : Task::Question::Traces;
    shorter.depth = fault.steps - 1;
    shorter.checkpoint.clear();
    const std::optional<Answer> answer = traces_.ask(shorter, {.engines = engines_});
    if (!answer) return {};
    if (answer->as<Found>() != nullptr || answer->as<GaveUp>() != nullptr) return ruling_of(shorter, *answer);
    return Ruling{.fault = fault};
  }

  /// Any property would hold of a model without traces. A circuit's assumptions have a rule of their own.
  Pending<Ruling> require_traces(Ruling ruling) {
    const std::size_t shown = ruling.witness() != nullptr ? ruling.witness()->traces.size() : 0;
    for (const Model* model : std::span(task_.problem->models).subspan(shown)) {
      if (model->has_assumptions && !model->stutters(ruling.search.stuttering) && !property_.alternates()) continue;
      const Pending<Finding<const Model*>> empty = follow_ups_.without_traces(*model, ruling.search);
      if (!empty) return {};
      if (empty->obstacle) return blocked(ruling, *empty->obstacle);
      if (empty->found) return unknown_for(std::move(ruling), Reason::NoTraces);
    }
    return ruling;
  }

  Session& session_;
  Portfolio& portfolio_;
  TraceSearch& traces_;
  FollowUps follow_ups_;
  Task task_;
  const Property& property_;
  EngineChoice engines_;
  bool is_universal_;
  bool needs_lasso_ = false;
  std::map<Stuttering, Task> searches_;
};

Task search_for(const Problem& problem, const Options& options) {
  if (problem.property.is_branching()) return {.question = Task::Question::Branching, .problem = &problem};
  Task task = witness_task(problem, Stuttering::None);
  task.depth = options.depth.value_or(kAnyDepth);
  return task;
}

bool is_proof(const Ruling& ruling) { return !ruling.fault && ruling.verdict == Verdict::Holds; }

}  // namespace

const Witness* Ruling::witness() const {
  const std::optional<Witness>* path = nullptr;
  if (const Found* const found = answer.as<Found>()) path = &found->witness;
  if (const Evaluated* const value = answer.as<Evaluated>()) path = &value->path;
  return path != nullptr && *path && reason != Reason::NoTraces ? &**path : nullptr;
}

std::optional<Reason> doubt_about(query::Basis basis, bool is_settled_by_runs) {
  return basis == query::Basis::Hypothesis && !is_settled_by_runs ? std::optional(Reason::Hypothesis) : std::nullopt;
}

std::optional<Task> vacuity_task(Exprs& exprs, const Task& search) {
  const Property& property = search.property();
  if (property.is_branching() || property.trajectories() != 0 ||
      (!property.alternates() && !property.quantifiers[0].universal))
    return {};
  spec::NormalForm form(exprs, property.body);
  std::vector<spec::Signed> premises = spec::assumptions_of(form);
  if (premises.empty()) return {};
  return Task{.problem = search.problem,
              .sought = std::move(premises),
              .stuttering = search.stuttering,
              .wants_witness = false};
}

Ruling Judge::hear(const Task& task, EngineChoice engines) {
  // An invariant ranges over all reachable states, whatever the dead ends.
  const bool is_invariant = task.property().kind == Property::Kind::Invariant;
  return Hearing(session_, *this, task, engines).rule(is_invariant ? DeadEnds::Ignore : session_.options.dead_ends);
}

Ruling Judge::rule_on(const Task& task) {
  return Hearing(session_, *this, task, EngineChoice::Users)
      .rule(task.stuttering == Stuttering::None ? DeadEnds::Ignore : DeadEnds::Stutter);
}

// The fallback is right for any model, so it also serves where the test is too wide or outgrows the memory.
const query::Formulation& Judge::formulation_of(const query::Obligations& obligations) {
  const query::Obligations::Fallback& fallback = obligations.fallback.value();
  Task test = search_for(fallback.needless_if, session_.options);
  test.wants_shortest = false;
  const Ruling ruling = hear(test, EngineChoice::All);
  if (ruling.fault) throw ReachableFault(ruling.fault->error);
  if (const std::optional<StopCause> end = session_.end()) throw Stopped(*end);
  return is_proof(ruling) || ruling.reason == Reason::Depth ? obligations.usual : fallback.formulation;
}

// A leak is found far sooner in the formula as it stands than under any guard, so that goes first.
Ruling Judge::rule(const query::Obligations& obligations, const query::Formulation& formulation) {
  Task search = search_for(formulation.problem, session_.options);
  search.stronger = formulation.with_free_undefined();
  if (search.asks_about_all_states() && session_.options.depth) {
    return {
        .reason = Reason::Depth,
        .search = search,
        .answer = {{CheckedUpTo{}}, {"This speaks of all paths from a state, so it is not checked under --depth."}}};
  }
  Ruling ruling = require_lasting_assumptions(hear(search));
  for (const query::Guard& guard : formulation.guards) {
    if (is_proof(ruling)) ruling = apply_guard(std::move(ruling), guard);
  }
  if (is_proof(ruling) && formulation.blind) ruling = require_observation(std::move(ruling), *formulation.blind);
  if (is_proof(ruling) && obligations.must_not_be_vacuous) ruling = require_premises(std::move(ruling));
  if (ruling.fault || ruling.reason) return ruling;

  const bool is_settled_by_runs = ruling.witness() != nullptr && !search.property().alternates();
  const std::optional<Reason> doubt = doubt_about(obligations.basis, is_settled_by_runs);
  if (!doubt) return ruling;
  ruling.if_exact = ruling.verdict;
  return unknown_for(std::move(ruling), doubt);
}

/// Any property would hold of a circuit whose assumptions no run can keep.
Ruling Judge::require_lasting_assumptions(Ruling ruling) {
  if (ruling.fault || ruling.reason || ruling.witness() != nullptr || ruling.search.property().alternates() ||
      session_.options.dead_ends == DeadEnds::Stutter)
    return ruling;
  FollowUps follow_ups(session_, portfolio_, *ruling.search.problem);
  for (const Model* model : ruling.search.problem->models) {
    if (!model->has_assumptions) continue;
    const Finding<Endurance> finding = follow_ups.endurance_of(*model, ruling.search);
    if (finding.obstacle) return blocked(std::move(ruling), *finding.obstacle);
    const auto [kind, steps] = finding.found.value();
    if (kind == Endurance::Finite) return unknown_for(std::move(ruling), Reason::NoTraces);
    const std::string note =
        fmt::format("Whether the assumptions of {} let any run go on for ever was not determined{}.", model->name,
                    steps == 0 ? "" : fmt::format("; they let one go on for {} steps", steps));
    if (kind == Endurance::Open && !contains(ruling.answer.notes, note)) ruling.answer.notes.push_back(note);
  }
  return ruling;
}

Ruling Judge::apply_guard(Ruling proof, const query::Guard& guard) {
  const bool is_stronger = guard.any_of.data() == proof.search.stronger;
  const Proved* const proved = proof.answer.as<Proved>();
  if (is_stronger && proved != nullptr && proved->proof && proved->proof->is_of_stronger &&
      !spec_may_fault(session_.context.exprs, guard.any_of[0].property.body))
    return proof;

  Ruling other;
  for (const Problem& reading : guard.any_of) {
    other = hear(search_for(reading, session_.options), is_stronger ? EngineChoice::Users : EngineChoice::All);
    if (is_proof(other) || session_.end()) break;
  }
  if (is_proof(other)) {
    // A certificate is about the stronger problem, so it needs that proof.
    if (is_stronger) proof.answer = {{other.answer}, proof.answer.notes};
    return proof;
  }
  // A fault that only another reading can reach is no fault of the model as it stands.
  if (other.fault && !is_stronger) other = unknown_for(std::move(proof), guard.doubt);
  if (other.verdict == Verdict::Violated) other = unknown_for(std::move(other), guard.doubt);
  if (!guard.note.empty()) other.answer.notes.push_back(guard.note);
  return other;
}

/// Any design would pass a question that observes nothing once a secret has differed.
Ruling Judge::require_observation(Ruling proof, const Problem& blind) {
  Task search = search_for(blind, session_.options);
  search.wants_shortest = false;
  Ruling ruling = hear(search);
  if (ruling.fault) return ruling;
  if (is_proof(ruling)) return unknown_for(std::move(proof), Reason::Vacuous);
  if (ruling.witness() == nullptr && ruling.verdict == Verdict::Unknown) {
    proof.answer.notes.emplace_back(
        "There is no leak, but it is not known whether anything is observed once the secret differs.");
    proof.answer.stats.unfinished = ruling.answer.stats.unfinished;
    return unknown_for(std::move(proof), ruling.reason);
  }
  proof.is_vacuous = false;
  return proof;
}

Ruling Judge::require_premises(Ruling proof) {
  const std::optional<Task> task = vacuity_task(session_.context.exprs, proof.search);
  const Answer answer = task ? portfolio_.solve(*task, {}) : Answer{{Found{}}};
  if (answer.as<GaveUp>() != nullptr) return blocked(std::move(proof), answer);
  proof.is_vacuous = answer.as<Proved>() != nullptr;
  return proof.is_vacuous == true ? unknown_for(std::move(proof), Reason::NoTraces) : proof;
}

Census Judge::take_census(const Model& model) {
  const Problem& problem = session_.knowledge_of(model).any_state;
  const Ruling ruling = rule_on({.question = Task::Question::Census, .problem = &problem});
  if (ruling.fault) throw ReachableFault(ruling.fault->error);
  const Answer& answer = ruling.answer;
  if (ruling.reason) return {ruling.reason, std::to_string(answer.stats.states), answer.stats.depth};
  const auto& counted = std::get<engines::Counted>(answer.outcome);
  Census census{.states = counted.states, .diameter = counted.diameter};
  if (answer.dead_ends != engines::Known::Yes) return census;
  FollowUps follow_ups(session_, portfolio_, problem);
  const Finding<DeadEnd> finding = portfolio_.await([&] { return follow_ups.dead_end(SIZE_MAX); });
  census.dead_end = finding.found;
  if (finding.obstacle) census.reason = finding.obstacle->as<GaveUp>()->reason;
  return census;
}

}  // namespace hypersafe::check
