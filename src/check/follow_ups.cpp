#include "check/follow_ups.hpp"

#include <cmath>

#include "base/collections.hpp"
#include "check/confirm.hpp"

namespace hypersafe::check {
namespace {

using Question = Task::Question;

bool has_given_up(const Answer& answer) { return answer.as<engines::GaveUp>() != nullptr; }

bool was_stopped(const Answer& answer) {
  return has_given_up(answer) && cause_of(answer.as<engines::GaveUp>()->reason).has_value();
}

/// Whether `fault_free` rules out all faults of up to so many steps.
bool covers(Depth fault_free, Depth within) { return fault_free == kAnyDepth || fault_free > within; }

}  // namespace

Answer solve_by_counted_work(Session& session, Portfolio& portfolio, Task task) {
  constexpr double kMostStateBits = 20;
  constexpr double kMostTransitionBits = 26;
  const Facts facts(session.context.exprs, *task.problem, session.facts);
  const auto traces = static_cast<double>(task.problem->models.size());
  const double state_bits = std::min(kMostStateBits, kMostTransitionBits - traces * facts.step.bits);
  if (traces * facts.start.bits >= state_bits) return {{engines::GaveUp{}}};
  task.most_states = static_cast<std::size_t>(std::exp2(state_bits));
  return portfolio.solve(task, {.engines = EngineChoice::Explicit});
}

FollowUps::FollowUps(Session& session, Portfolio& portfolio, const Problem& problem)
    : session_(session),
      portfolio_(portfolio),
      spec_may_fault_(!problem.property.alternates() && !problem.property.is_branching() &&
                      spec_may_fault(session.context.exprs, problem.property.body)) {
  for (const Model* model : problem.models) {
    if (!contains(models_, model)) models_.push_back(model);
  }
}

void FollowUps::learn_from(const engines::Evidence& evidence) {
  for (const Model* model : models_) {
    ModelKnowledge& known = session_.knowledge_of(*model);
    known.fault_free = std::max(known.fault_free, evidence.fault_free);
    if (evidence.covers_models && evidence.dead_ends == engines::Known::No) known.live_states = SIZE_MAX;
  }
}

// All models are searched at once, so that a huge one does not hide a shallow fault in another.
Pending<Finding<Fault>> FollowUps::first_model_fault(Depth within, const Terms& terms) {
  Finding<Fault> finding;
  for (const Model* model : models_) {
    const std::optional<Fault>& fault = session_.knowledge_of(*model).first_fault;
    if (!fault || fault->steps > within) continue;
    finding.found = fault;
    if (fault->steps == 0) return finding;
    within = fault->steps - 1;
  }
  bool is_pending = false;
  for (const Model* model : models_) {
    ModelKnowledge& known = session_.knowledge_of(*model);
    if (!facts_of(*model).total.may_fault || covers(known.fault_free, within)) continue;
    // The initial states come only with the first step.
    const Task task{.question = Question::ModelFault, .problem = &known.any_state, .depth = std::max<Depth>(within, 1)};
    const std::optional<Answer> answer = portfolio_.ask(task, terms);
    if (!answer) {
      is_pending = true;
    } else if (has_given_up(*answer)) {
      finding.obstacle = answer;
    } else if (const auto* const fault = answer->as<engines::FaultMet>()) {
      known.first_fault = Fault{fault->steps, fault_of(session_.context, task, *fault)};
      known.fault_free = fault->steps;
      if (fault->steps <= within) return first_model_fault(fault->steps, terms);
    } else {
      known.fault_free = answer->as<engines::Proved>() != nullptr ? kAnyDepth : task.depth + 1;
    }
  }
  return is_pending ? std::nullopt : std::optional(std::move(finding));
}

Pending<Finding<Fault>> FollowUps::first_fault(const Task& search, Depth within, Depth spec_fault_free,
                                               const Terms& terms) {
  if (within == 0) return Finding<Fault>();
  Pending<Finding<Fault>> of_models = first_model_fault(within, terms);
  if (of_models && of_models->found) within = std::max<Depth>(of_models->found->steps, 1) - 1;
  if (!spec_may_fault_ || within == 0 || covers(spec_fault_free, within)) return of_models;

  Task task = search;
  task.question = Question::SpecFault;
  task.depth = within;
  task.checkpoint.clear();
  const std::optional<Answer> answer = portfolio_.ask(task, terms);
  const auto* const fault = answer ? answer->as<engines::FaultMet>() : nullptr;
  if (fault != nullptr && fault->is_in_spec) {
    of_models = first_model_fault(fault->steps, terms);
    if (of_models && !of_models->found)
      of_models->found = Fault{fault->steps, fault_of(session_.context, task, *fault)};
    return of_models;
  }
  if (!answer || !of_models) return {};
  if (has_given_up(*answer)) of_models->obstacle = answer;
  return of_models;
}

bool FollowUps::may_have_dead_end() const {
  return std::any_of(models_.begin(), models_.end(), [&](const Model* model) { return may_have_dead_end(*model); });
}

Pending<Finding<DeadEnd>> FollowUps::dead_end(std::size_t states, const Terms& terms) {
  Finding<DeadEnd> finding;
  for (const Model* model : models_) {
    if (!may_have_dead_end(*model)) continue;
    ModelKnowledge& known = session_.knowledge_of(*model);
    if (!known.dead_end && known.live_states < states) {
      const std::optional<Answer> answer =
          portfolio_.ask({.question = Question::DeadEnd, .problem = &known.any_state, .most_states = states}, terms);
      if (!answer) return {};
      if (const auto* const found = answer->as<engines::Found>()) {
        known.dead_end = found->witness.value().traces[0];
      } else if (has_given_up(*answer)) {
        finding.obstacle = answer;
      } else {
        known.live_states = answer->as<engines::Proved>() != nullptr ? SIZE_MAX : states;
      }
    }
    if (known.dead_end) return Finding<DeadEnd>{DeadEnd{model, *known.dead_end}};
  }
  return finding;
}

bool FollowUps::is_known_live(const Model& model, const Task& search) const {
  return model.stutters(search.stuttering) || session_.knowledge_of(model).live_states == SIZE_MAX ||
         facts_of(model).is_live;
}

Pending<Finding<const Model*>> FollowUps::without_traces(const Model& model, const Task& search) {
  ModelKnowledge& known = session_.knowledge_of(model);
  const bool is_fair = search.is_fair && !model.fairness.empty();
  const bool stutters = model.stutters(search.stuttering);
  const bool needs_only_start =
      search.property().kind == Property::Kind::Invariant || (is_known_live(model, search) && !is_fair);
  if (needs_only_start && model.initial.constraints.empty()) return Finding<const Model*>();

  const std::array key{stutters, needs_only_start, is_fair};
  if (!known.has_traces.contains(key)) {
    const std::optional<Answer> answer =
        portfolio_.ask({.problem = needs_only_start ? &known.any_state : &known.any_trace,
                        .stuttering = search.stuttering,
                        .is_fair = is_fair,
                        .wants_witness = false});
    if (!answer) return {};
    if (has_given_up(*answer)) return Finding<const Model*>{.obstacle = answer};
    // A path into a fault counts as going on.
    known.has_traces[key] = answer->as<engines::Proved>() == nullptr;
  }
  return known.has_traces[key] ? Finding<const Model*>() : Finding<const Model*>{&model};
}

// A large design may need years to close a loop, so this search cannot wait for an answer. A brief one may find an
// endless run, and nothing else that it finds is used. Only counted work may show that there is none.
Finding<Endurance> FollowUps::endurance_of(const Model& model, const Task& search) {
  constexpr double kBriefSeconds = 1;
  ModelKnowledge& known = session_.knowledge_of(model);
  const bool is_fair = search.is_fair && !model.fairness.empty();
  if (is_known_live(model, search) && !is_fair) return {Endurance{Endurance::Endless}};
  if (const auto cached = known.endurance.find(is_fair); cached != known.endurance.end()) return {cached->second};

  const Task endless{.problem = &known.any_trace, .is_fair = is_fair, .wants_witness = false};
  // A path into a fault counts as going on.
  const auto goes_on = [](const Answer& answer) {
    return answer.as<engines::Found>() != nullptr || answer.as<engines::FaultMet>() != nullptr;
  };
  Answer answer = portfolio_.solve(endless, {.seconds = kBriefSeconds, .engines = EngineChoice::All});
  if (!goes_on(answer)) answer = solve_by_counted_work(session_, portfolio_, endless);
  if (was_stopped(answer)) return {.obstacle = answer};
  Finding<Endurance> finding = goes_on(answer)                           ? Finding<Endurance>{{{Endurance::Endless}}}
                               : answer.as<engines::Proved>() != nullptr ? Finding<Endurance>{{{Endurance::Finite}}}
                                                                         : try_long_run(model);
  if (finding.found) known.endurance[is_fair] = *finding.found;
  return finding;
}

/// Asks for one run of a length that depends only on the model's size. That search is finished, by any engine.
Finding<Endurance> FollowUps::try_long_run(const Model& model) {
  constexpr std::size_t kUnrolledNodes = 500'000;
  constexpr Depth kFewestSteps = 8;
  constexpr Depth kMostSteps = 256;
  const Exprs& exprs = session_.context.exprs;
  const std::vector<bool> in_cone = model.cone_of_influence(exprs, {});
  std::vector<ExprId> roots = model.next.constraints;
  for (const Assignment& assignment : model.next.assignments) {
    if (in_cone[assignment.target]) append(roots, assignment.exprs());
  }
  const Depth steps = std::clamp<Depth>(kUnrolledNodes / (exprs.below(roots).size() + 1), kFewestSteps, kMostSteps);

  Problem problem = any_trace_of(model, Property::Kind::Hyper);
  Formula& body = problem.property.body;
  for (Depth step = 1; step < steps; ++step) body.add({Connective::Next, {body.root()}});
  const std::uint32_t root = body.root();
  const Answer answer = portfolio_.solve({.problem = &portfolio_.keep(std::move(problem)),
                                          .sought = {{root, true}},
                                          .is_fair = false,
                                          .ends_with_prefix = true,
                                          .wants_witness = false,
                                          .depth = steps},
                                         {.is_background = true, .engines = EngineChoice::All});
  if (was_stopped(answer)) return {.obstacle = answer};
  if (has_given_up(answer)) return {Endurance{}};
  const bool lasts = answer.as<engines::Proved>() == nullptr && answer.as<engines::CheckedUpTo>() == nullptr;
  return {lasts ? Endurance{Endurance::Open, steps} : Endurance{Endurance::Finite}};
}

}  // namespace hypersafe::check
