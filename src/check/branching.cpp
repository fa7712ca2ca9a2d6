#include "check/branching.hpp"

#include "base/collections.hpp"
#include "check/confirm.hpp"
#include "check/follow_ups.hpp"
#include "spec/implications.hpp"
#include "witness/branching.hpp"
#include "witness/replay.hpp"
#include "witness/walker.hpp"

namespace hypersafe::check {
namespace {

using engines::Evaluated;

class Inquiry {
 public:
  Inquiry(Session& session, const Problem& problem)
      : session_(session), problem_(problem), portfolio_(session), follow_ups_(session, portfolio_, problem) {}

  /// GaveUp, or the answer to the task on a model without faults.
  Answer ask(const Task& task) {
    Answer answer = portfolio_.solve(task, {});
    follow_ups_.learn_from(answer);
    const auto* const met = answer.as<engines::FaultMet>();
    if (met == nullptr) return answer;
    if (met->path) throw fault_of(session_.context, task, *met);
    const Finding<Fault> fault = portfolio_.await([&] { return follow_ups_.first_fault(task, kAnyDepth, kAnyDepth); });
    if (fault.found) throw ReachableFault(fault.found->error);
    return fault.obstacle.value();
  }

  Finding<DeadEnd> dead_end() {
    return portfolio_.await([&] { return follow_ups_.dead_end(SIZE_MAX); });
  }

  Result decide() {
    const DeadEnds reading = session_.options.dead_ends;
    Result result = under(reading == DeadEnds::Stutter ? Stuttering::All : Stuttering::None);
    if (reading == DeadEnds::Compare && has_dead_end_) {
      result = compared(std::move(result), under(Stuttering::DeadEnds));
      stop_of([&] { result.dead_end = dead_end().found; });
    }
    append(result.notes, portfolio_.mishaps());
    return result;
  }

 private:
  static Result compared(Result ignoring, Result stuttering) {
    if (stuttering.reason && stuttering.reason != Reason::NoTraces) return stuttering;
    if (ignoring.verdict == stuttering.verdict && ignoring.distance == stuttering.distance) return ignoring;
    Result split = ignoring.verdict == Verdict::Violated ? ignoring : stuttering;
    if (split.verdict != Verdict::Violated) split.witness.reset();
    split.verdict = Verdict::Unknown;
    split.reason = Reason::Deadlock;
    split.if_ignored = ignoring.verdict;
    split.if_stuttered = stuttering.verdict;
    split.distance.reset();
    split.distance_if_ignored = ignoring.distance;
    split.distance_if_stuttered = stuttering.distance;
    split.is_vacuous.reset();
    split.idle_implications.clear();
    return split;
  }

  Result under(Stuttering stuttering) {
    const Answer answer = ask({.question = Task::Question::Branching, .problem = &problem_, .stuttering = stuttering});
    has_dead_end_ = answer.dead_ends == engines::Known::Yes;
    Result result{.method = answer.method, .notes = answer.notes, .stats = answer.stats};
    const Evaluated* const value = answer.as<Evaluated>();
    if (value == nullptr || !value->has_traces) {
      result.reason = value == nullptr ? answer.as<engines::GaveUp>()->reason : Reason::NoTraces;
      return result;
    }
    const Formula& body = problem_.property.body;
    result.verdict = value->holds ? Verdict::Holds : Verdict::Violated;
    result.distance = value->distance;
    result.witness = value->path;
    result.witness_stutters = value->path && stuttering != Stuttering::None;
    if (value->path)
      result.claims = witness::claims_along(session_.context, body, value->holds, *value->path, value->truths).value();
    const spec::Implications implications = spec::implications_of(body);
    for (const std::uint32_t id : implications.nodes) {
      if (value->holds && !value->distance && !value->is_ever_true[body.nodes[id].operands[0]])
        result.idle_implications.push_back(id);
    }
    result.is_vacuous = implications.are_all(result.idle_implications);
    return result;
  }

  Session& session_;
  const Problem& problem_;
  Portfolio portfolio_;
  FollowUps follow_ups_;
  bool has_dead_end_ = false;
};

}  // namespace

Result decide_branching(Session& session, const Problem& problem) {
  if (session.options.depth)
    return {.reason = Reason::Depth,
            .notes = {"This speaks of all paths from a state, so it is not checked under --depth."}};
  return Inquiry(session, problem).decide();
}

Replayed replay_branching(Session& session, const Problem& problem, const SavedWitness& saved) {
  const Stuttering stuttering = saved.stutters ? Stuttering::All : Stuttering::None;
  const std::span<const PartialValuation> steps = std::span(saved.traces[0]).first(saved.length + (saved.loop ? 1 : 0));
  witness::Walker walker(session.context, *problem.models[0], session.budget);
  Trace trace = walker.follow(steps, saved.stutters);
  const auto no_longer = [&](std::string why) {
    return Replayed{std::move(why), {.verdict = saved.verdict_holds ? Verdict::Holds : Verdict::Violated}};
  };
  if (trace.size() != steps.size()) return no_longer(walker.why_stuck(trace, steps));
  const Witness path = Witness::of_path(std::move(trace), saved.loop);
  if (std::optional<std::string> flaw =
          witness::replay_traces(session.context, problem, path, stuttering, session.budget))
    return no_longer(*flaw);

  const Answer answer = Inquiry(session, problem)
                            .ask({.question = Task::Question::Branching,
                                  .problem = &problem,
                                  .stuttering = stuttering,
                                  .along = path.traces.data()});
  const Evaluated* const value = answer.as<Evaluated>();
  if (value == nullptr) throw Stopped(cause_of(answer.as<engines::GaveUp>()->reason).value_or(StopCause::Memory));
  if (!value->has_traces || !value->is_fair) return no_longer("no fair path leads on from it");
  const bool truth = saved.verdict_holds;
  std::optional<std::vector<hypersafe::Claim>> claims =
      witness::claims_along(session.context, problem.property.body, truth, path, value->truths);
  if (!claims || value->holds != truth)
    return no_longer(truth ? "it does not show that the formula holds" : "it does not show that the formula fails");
  return {{},
          {.verdict = truth ? Verdict::Holds : Verdict::Violated,
           .witness = path,
           .witness_stutters = saved.stutters,
           .is_saved = true,
           .claims = std::move(*claims)}};
}

Census take_census(Session& session, const Model& model) {
  const Problem& problem = session.knowledge_of(model).any_state;
  Inquiry inquiry(session, problem);
  const Answer answer = inquiry.ask({.question = Task::Question::Census, .problem = &problem});
  const auto* const counted = answer.as<engines::Counted>();
  if (counted == nullptr)
    return {answer.as<engines::GaveUp>()->reason, std::to_string(answer.stats.states), answer.stats.depth};
  Census census{.states = counted->states, .diameter = counted->diameter};
  if (answer.dead_ends != engines::Known::Yes) return census;
  const Finding<DeadEnd> finding = inquiry.dead_end();
  census.dead_end = finding.found;
  if (finding.obstacle) census.reason = finding.obstacle->as<engines::GaveUp>()->reason;
  return census;
}

}  // namespace hypersafe::check
