#include "check/saved.hpp"

#include <fmt/core.h>

#include "check/judge.hpp"
#include "problem/continuation.hpp"
#include "problem/side_trace.hpp"
#include "witness/blame.hpp"
#include "witness/branching.hpp"
#include "witness/cutting.hpp"
#include "witness/inner_traces.hpp"
#include "witness/replay.hpp"
#include "witness/walker.hpp"

namespace hypersafe::check {
namespace {

void refuse_if_open(const Answer& answer) {
  const auto* const gave_up = answer.as<engines::GaveUp>();
  if (gave_up == nullptr) return;
  if (const std::optional<StopCause> cause = cause_of(gave_up->reason)) throw Stopped(*cause);
  throw Error("the model has too many inputs to tell whether these traces can go on");
}

class SavedReplay {
 public:
  SavedReplay(Session& session, const Problem& problem, const SavedWitness& saved)
      : session_(session),
        context_(session.context),
        budget_(session.budget),
        problem_(problem),
        saved_(saved),
        task_(witness_task(problem, saved.stutters ? Stuttering::All : Stuttering::None)) {}

  /// Why the traces are no witness any more; nothing if they are.
  std::optional<std::string> run(Witness& witness) {
    const std::size_t length = saved_.prefix.value_or(saved_.length);
    witness = {.loop = saved_.loop, .prefix = saved_.prefix};
    for (std::size_t trace = 0; trace < saved_.traces.size(); ++trace) {
      witness.traces.emplace_back();
      if (const std::optional<std::string> flaw = problem_.property.quantifiers[trace].at
                                                      ? follow_run(trace, witness)
                                                      : follow(trace, length, witness.traces.back())) {
        return fmt::format("in trace {}, {}", problem_.property.quantifiers[trace].trace, *flaw);
      }
    }
    const auto is_whole = [&](const Trace& trace) { return trace.size() == saved_.length + 1; };
    const auto flaw = [&] { return witness::replay_traces(context_, problem_, witness, task_.stuttering, budget_); };
    // Any other continuation of a prefix serves as well as the saved one.
    const bool keeps_loop = witness.loop && std::all_of(witness.traces.begin(), witness.traces.end(), is_whole) &&
                            !flaw() &&
                            (problem_.property.alternates() || witness::settles_formula(context_, problem_, witness));
    if (saved_.prefix && !keeps_loop) {
      witness.loop.reset();
      for (Trace& trace : witness.traces) trace.resize(length + 1);
      for (std::optional<FullRun>& run : witness.runs) {
        if (run) run->read.resize(length);
      }
    }
    if (std::optional<std::string> found = flaw()) return found;
    if (!settles(witness))
      return problem_.property.quantifiers[0].universal ? "the formula is now met on these traces"
                                                        : "the formula now fails on these traces";
    return {};
  }

  /// A design's undefined values and hidden registers are only numbered, and the numbers shift when the design or the
  /// release changes. This searches for values of them that make a witness of all the others, and no longer one.
  std::optional<SavedWitness> with_other_hidden_values() const {
    const auto is_cut = [](const auto& run) { return run.has_value(); };
    if (problem_.property.alternates() || std::any_of(saved_.runs.begin(), saved_.runs.end(), is_cut)) return {};
    const auto is_pinned = [&](std::size_t trace, VarId id) {
      return saved_.traces[trace][0][id] && !problem_.models[trace]->variables[id].name.starts_with('$');
    };
    Witness given{.loop = saved_.loop, .prefix = saved_.prefix};
    bool has_hidden_values = false;
    for (std::size_t trace = 0; trace < saved_.traces.size(); ++trace) {
      const Model& model = *problem_.models[trace];
      for (VarId id = 0; model.is_design && id < model.variables.size(); ++id)
        has_hidden_values |= !is_pinned(trace, id);
      Trace& steps = given.traces.emplace_back();
      for (const PartialValuation& partial : saved_.traces[trace]) {
        Valuation& step = steps.emplace_back();
        for (const std::optional<Value>& value : partial) step.push_back(value.value_or(0));
      }
    }
    if (!has_hidden_values) return {};
    const std::optional<Witness> found = find_pinned(given, Facts(context_.exprs, problem_, session_.facts),
                                                     saved_.prefix.value_or(kAnyDepth), is_pinned);
    if (!found) return {};
    SavedWitness other = saved_;
    other.length = found->length();
    other.loop = found->loop;
    other.prefix = found->prefix;
    for (std::size_t trace = 0; trace < other.traces.size(); ++trace) {
      other.traces[trace].clear();
      for (const Valuation& step : found->traces[trace]) other.traces[trace].emplace_back(step.begin(), step.end());
    }
    return other;
  }

 private:
  std::optional<std::string> follow(std::size_t index, std::size_t length, Trace& trace) const {
    witness::Walker walker(context_, *problem_.models[index], budget_);
    std::vector<PartialValuation> positions = saved_.traces[index];
    trace = walker.follow(positions, saved_.stutters);
    if (saved_.prefix && trace.size() == length) {
      // Only the inputs of the last step belong to a prefix, not where it leads.
      positions.resize(length);
      positions.emplace_back(positions[0].size());
      trace = walker.follow(positions, saved_.stutters);
      if (trace.size() == length && is_invariant_of_states(context_.exprs, problem_.property))
        trace.push_back(trace.back());
    }
    return trace.size() > length ? std::nullopt : std::optional(walker.why_stuck(trace, positions));
  }

  /// The run is cut anew, since the model or the condition may have changed.
  std::optional<std::string> follow_run(std::size_t index, Witness& witness) const {
    const SavedWitness::Run& saved = saved_.runs.at(index).value();
    witness::Walker walker(context_, *problem_.models[index], budget_);
    FullRun run{walker.follow(saved.steps, saved_.stutters), saved.loop};
    if (run.steps.size() != saved.steps.size()) return walker.why_stuck(run.steps, saved.steps);
    run.read = witness::steps_read(context_, problem_.property.quantifiers[index].at.value(), run, saved_.length);
    witness.traces[index] = witness::cut_of(run, saved_.loop);
    witness.runs.resize(saved_.traces.size());
    witness.runs[index] = std::move(run);
    return {};
  }

  bool settles(Witness& witness) {
    const Property& property = problem_.property;
    spec::NormalForm form(context_.exprs, property.body);
    const Facts facts(context_.exprs, problem_, session_.facts);
    if (property.alternates()) {
      bool has_full_runs = true;
      for (std::size_t trace = 0; trace < witness.traces.size(); ++trace)
        has_full_runs &= witness.run_of(trace) != nullptr;
      if ((witness.loop || has_full_runs || prefix_goes_on(context_.exprs, task_, facts, {})) &&
          has_one_inner_block(property))
        return !witness::inner_traces_answer(context_, problem_, witness, task_.stuttering, budget_);
      if (property.trajectories() != 0)
        throw Error(property.span, "saved traces are not replayed under these trajectories; run 'check' again");
      return is_found_when_pinned(witness, facts);
    }
    if (witness.loop) return witness::settles_formula(context_, problem_, witness);
    const spec::Goal goal = spec::witness_goal(form, property);
    const witness::Standing standing = witness::standing_of(context_, problem_, witness, witness.length());
    if (standing == witness::Standing::GoalMissed || (standing == witness::Standing::Open && !goal.has_inner_premises))
      return false;
    witness.repeats_inputs = prefix_goes_on(context_.exprs, task_, facts, goal);
    if (witness.repeats_inputs) return true;
    Judge judge(session_);
    if (!judge.traces().continues_by_inputs(task_)) return is_found_when_pinned(witness, facts);
    const Answer answer = judge.portfolio().await([&] { return judge.traces().continue_inputs(task_, witness, {}); });
    refuse_if_open(answer);
    const auto* const found = answer.as<engines::Found>();
    if (found != nullptr) witness = found->witness.value();
    return found != nullptr;
  }

  bool is_found_when_pinned(const Witness& witness, const Facts& facts) const {
    return find_pinned(witness, facts, kAnyDepth, [](std::size_t, VarId) { return true; }).has_value();
  }

  /// Searches for a witness that starts as `given` does, in the variables that `is_pinned` picks.
  std::optional<Witness> find_pinned(const Witness& given, const Facts& facts, Depth depth,
                                     const std::function<bool(std::size_t trace, VarId)>& is_pinned) const {
    Exprs& exprs = context_.exprs;
    const auto length = static_cast<Value>(given.answer_length());
    const SideTrace side(exprs, problem_, given.prefix ? length : length - 1,
                         given.prefix ? length : static_cast<Value>(given.loop.value()));
    ExprId agrees = kTrue;
    for (std::size_t trace = 0; trace < given.traces.size(); ++trace) {
      const Model& model = *problem_.models[trace];
      const Slice slice(exprs, facts.total(model), problem_.property.body.leaves_on(exprs, trace), {});
      for (VarId id = 0; id < model.variables.size(); ++id) {
        if (slice.roles[id] != Slice::Role::Dropped && is_pinned(trace, id))
          agrees = exprs.both(agrees, side.follows(trace, id, given.traces[trace]));
      }
    }
    const Problem pinned = side.under(exprs.either(agrees, exprs.equal(side.step(), exprs.constant(length))));
    Session own(context_, {.threads = session_.options.threads}, budget_);
    Task task = witness_task(pinned, task_.stuttering);
    task.depth = depth;
    const Ruling ruling = Judge(own).rule_on(task);
    if (ruling.fault) throw ReachableFault(ruling.fault->error);
    refuse_if_open(ruling.answer);
    return ruling.witness() != nullptr ? std::optional(*ruling.witness()) : std::nullopt;
  }

  Session& session_;
  Context& context_;
  const Budget& budget_;
  const Problem& problem_;
  const SavedWitness& saved_;
  Task task_;
};

Replayed replay_branching(Session& session, const Problem& problem, const SavedWitness& saved) {
  const Stuttering stuttering = saved.stutters ? Stuttering::All : Stuttering::None;
  const std::span<const PartialValuation> steps = std::span(saved.traces[0]).first(saved.length + (saved.loop ? 1 : 0));
  witness::Walker walker(session.context, *problem.models[0], session.budget);
  Trace trace = walker.follow(steps, saved.stutters);
  const bool truth = saved.verdict_holds;
  const Verdict verdict = truth ? Verdict::Holds : Verdict::Violated;
  const auto no_longer = [&](std::string why) { return Replayed{std::move(why), {.verdict = verdict}}; };
  if (trace.size() != steps.size()) return no_longer(walker.why_stuck(trace, steps));
  const Witness path = Witness::of_path(std::move(trace), saved.loop);
  if (std::optional<std::string> flaw =
          witness::replay_traces(session.context, problem, path, stuttering, session.budget))
    return no_longer(*flaw);

  const Ruling ruling = Judge(session).rule_on({.question = Task::Question::Branching,
                                                .problem = &problem,
                                                .stuttering = stuttering,
                                                .along = path.traces.data()});
  if (ruling.fault) throw ReachableFault(ruling.fault->error);
  refuse_if_open(ruling.answer);
  const auto& value = std::get<engines::Evaluated>(ruling.answer.outcome);
  if (!value.has_traces || !value.is_fair) return no_longer("no fair path leads on from it");
  std::optional<std::vector<Claim>> claims =
      witness::claims_along(session.context, problem.property.body, truth, path, value.truths);
  if (!claims || value.holds != truth)
    return no_longer(truth ? "it does not show that the formula holds" : "it does not show that the formula fails");
  return {{},
          {.verdict = verdict,
           .witness = path,
           .witness_stutters = saved.stutters,
           .is_saved = true,
           .claims = std::move(*claims)}};
}

}  // namespace

Replayed replay_saved(Session& session, const Problem& problem, const SavedWitness& saved) {
  if (problem.property.is_branching()) return replay_branching(session, problem, saved);
  Witness witness;
  SavedReplay replay(session, problem, saved);
  Replayed replayed{replay.run(witness), {}};
  if (replayed.flaw) {
    const std::optional<SavedWitness> other = replay.with_other_hidden_values();
    if (!other || SavedReplay(session, problem, *other).run(witness)) return replayed;
    replayed.flaw.reset();
  }
  Decision& result = replayed.result;
  result.verdict = problem.property.quantifiers[0].universal ? Verdict::Violated : Verdict::Holds;
  result.is_saved = true;
  result.witness_stutters = saved.stutters;
  result.inner_rechecked = true;
  if (!problem.property.alternates()) result.blame = witness::find_blame(session.context, problem, witness);
  result.witness = std::move(witness);
  return replayed;
}

}  // namespace hypersafe::check
