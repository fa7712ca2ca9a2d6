#include "check/decision.hpp"

#include <chrono>

#include "check/engines.hpp"
#include "check/smallest_cause.hpp"
#include "witness/blame.hpp"
#include "witness/inner_traces.hpp"
#include "witness/replay.hpp"

namespace hypersafe::check {
namespace {

/// Work that only adds a remark to a verdict gets this long, or as long again as the verdict took.
constexpr double kSideSeconds = 2;
constexpr std::size_t kStatesSurveyedForDeadEnds = 100'000;

/// The outcome under one reading of dead ends.
struct Reading {
  bool stutter = false;
  Finding finding;
  Verdict verdict = Verdict::Unknown;
  std::optional<Reason> reason;
};

class Decision {
 public:
  Decision(Session& session, const Problem& problem, Result& result)
      : session_(session),
        context_(session.workshop.context),
        problem_(problem),
        property_(problem.property),
        result_(result),
        form_(context_.exprs, property_.body) {}

  void run() {
    const bool is_invariant = property_.kind == Property::Kind::Invariant;
    const bool compares = session_.options.dead_ends == DeadEnds::Compare && !is_invariant;
    // An invariant of states must see the dead ends too, which a stuttering step shows to the monitor.
    Reading reading = read(is_invariant ? is_invariant_of_states(context_.exprs, property_)
                                        : session_.options.dead_ends == DeadEnds::Stutter);
    if (compares && !reading.finding.is_cut && !reading.finding.is_symbolic) compare(reading);
    result_.verdict = reading.verdict;
    result_.reason = reading.reason;
    if (reading.finding.witness) confirm(std::move(*reading.finding.witness), reading.stutter);
    if (property_.alternates() || !property_.quantifiers[0].universal) return;
    const std::vector<spec::Signed> assumptions = spec::assumptions_of(form_);
    for (const spec::Signed& assumption : assumptions) {
      if (assumption.positive) result_.premises.push_back(assumption.node);
    }
    if (result_.verdict == Verdict::Holds && !assumptions.empty()) check_vacuity(assumptions, reading.stutter);
  }

 private:
  double side_seconds() const {
    return std::max(kSideSeconds, std::chrono::duration<double>(std::chrono::steady_clock::now() - started_).count());
  }

  Finding search(bool stutter) {
    const bool is_invariant = property_.kind == Property::Kind::Invariant;
    Query query{
        session_.workshop, session_.options, problem_, {.stutter = stutter, .fairness = !is_invariant}, result_.stats};
    if (!session_.options.checkpoints.empty())
      query.checkpoint =
          std::filesystem::path(session_.options.checkpoints) / ("search" + std::to_string(++session_.searches));
    if (property_.alternates()) return find_alternating(query, form_, result_);
    return find_traces(query, form_, spec::witness_goal(form_, property_), result_);
  }

  Reading read(bool stutter) {
    try {
      Reading reading{stutter, search(stutter), Verdict::Unknown, {}};
      const Finding& finding = reading.finding;
      const bool is_refuted = finding.is_found && property_.quantifiers[0].universal;
      if (!finding.models_are_clean && !finding.is_symbolic) {
        session_.surveys.rule_out_faults(problem_.models, is_refuted       ? finding.witness->answer_length()
                                                          : finding.is_cut ? result_.stats.depth
                                                                           : Surveys::kUnbounded);
      }
      if (finding.is_cut) {
        const bool is_at_bound = session_.options.depth && result_.stats.depth >= *session_.options.depth;
        reading.reason = finding.is_symbolic && !is_at_bound ? Reason::TooWide : Reason::Depth;
      } else if (!has_traces(reading)) {
        reading.reason = Reason::NoTraces;
        reading.finding.witness.reset();
      } else {
        reading.verdict = finding.is_found == property_.quantifiers[0].universal ? Verdict::Violated : Verdict::Holds;
      }
      return reading;
    } catch (const compose::FaultMet&) {
      session_.surveys.rule_out_faults(problem_.models, Surveys::kUnbounded);
      throw std::logic_error("a fault that the search met is not reachable");
    }
  }

  /// Whether some tuple of traces meets the conjuncts.
  Finding find_any(const Problem& problem, spec::NormalForm& form, const std::vector<spec::Signed>& conjuncts,
                   bool stutter, const Budget& budget) const {
    Reductions reductions = session_.options.reductions;
    reductions.bisimulation = false;
    const Options options{.dead_ends = DeadEnds::Ignore, .engine = session_.options.engine};
    const compose::Copies::Mode mode{.stutter = stutter,
                                     .fairness = problem.property.kind != Property::Kind::Invariant};
    Result aside;
    const Query query{
        {context_, session_.workers, budget, reductions, session_.totals}, options, problem, mode, aside.stats, false};
    return find_traces(query, form, spec::goal_of(form, conjuncts), aside);
  }

  bool has_traces(Reading& reading) {
    const bool is_invariant = property_.kind == Property::Kind::Invariant;
    const std::size_t shown = reading.finding.witness ? reading.finding.witness->traces.size() : 0;
    for (const Model* model : std::span(problem_.models).subspan(shown)) {
      if (model->initial.constraints.empty() &&
          (is_invariant || (model->next.constraints.empty() && model->fairness.empty())))
        continue;
      const std::tuple key{model, reading.stutter, is_invariant};
      if (!session_.has_traces.contains(key)) {
        Problem alone{
            {.kind = is_invariant ? Property::Kind::Invariant : Property::Kind::Hyper, .quantifiers = {{false, "A"}}},
            {model}};
        alone.property.body.add({Connective::Atom, {}, kTrue, {}, {}});
        spec::NormalForm form(context_.exprs, alone.property.body);
        session_.has_traces[key] =
            find_any(alone, form, {}, reading.stutter || is_invariant, session_.workshop.budget).is_found;
      }
      if (!session_.has_traces[key]) return false;
    }
    return true;
  }

  void find_dead_end(bool is_needed) {
    const auto survey = [&](Surveys& surveys, std::size_t states) {
      for (const Model* model : problem_.models) {
        if (!result_.dead_end) result_.dead_end = surveys.dead_end(*model, states);
      }
    };
    if (is_needed) return survey(session_.surveys, Surveys::kUnbounded);
    try {
      survey(session_.surveys, std::max<std::size_t>(kStatesSurveyedForDeadEnds, result_.stats.model_states));
    } catch (const Stopped&) {
      return;  // The verdict does not depend on it.
    }
  }

  // A search that met no dead end would run the same way if they stuttered, and stuttering only adds traces.
  void compare(Reading& ignoring) {
    if (ignoring.finding.models_are_clean && ignoring.reason != Reason::NoTraces) return;
    const bool has_more_witnesses_only = ignoring.finding.is_found && !property_.alternates();
    const bool may_differ =
        ignoring.reason == Reason::NoTraces || (ignoring.finding.met_dead_end && !has_more_witnesses_only);
    find_dead_end(may_differ || ignoring.finding.met_dead_end);
    if (!may_differ || !result_.dead_end) return;
    const Stats first_stats = result_.stats;
    Reading stuttering = read(true);
    if (stuttering.reason == Reason::Depth) {
      ignoring = std::move(stuttering);
      return;
    }
    result_.stats = first_stats;
    if (stuttering.verdict == ignoring.verdict) return;
    result_.if_ignored = ignoring.verdict;
    result_.if_stuttered = stuttering.verdict;
    if (!ignoring.finding.witness) ignoring = std::move(stuttering);
    ignoring.verdict = Verdict::Unknown;
    ignoring.reason = Reason::Deadlock;
  }

  void confirm(Witness witness, bool stutter) {
    const Budget& budget = session_.workshop.budget;
    const auto is_first = [&](const Model* model) { return model == problem_.models[0]; };
    const bool compares_copies =
        witness.traces.size() > 1 && std::all_of(problem_.models.begin(), problem_.models.end(), is_first);
    if (compares_copies && !property_.alternates() && property_.quantifiers[0].universal) {
      budget.attempt(Budget::kNoLimit, [&](const Budget& own) {
        const Query query{session_.workshop, session_.options, problem_, {.stutter = stutter}, result_.stats};
        result_.cause = reduce_to_cause(query.under(own), witness);
      });
    }
    if (const std::optional<std::string> flaw = witness::replay_traces(context_, problem_, witness, stutter, budget)) {
      throw std::logic_error("a witness fails its replay: " + *flaw);
    }
    if (!property_.alternates()) {
      if (!witness::settles_formula(context_, problem_, witness))
        throw std::logic_error("a witness does not settle its formula");
      result_.blame = witness::find_blame(context_, problem_, witness);
    } else if (alternations(property_) == 1) {
      result_.inner_rechecked = budget.attempt(side_seconds(), [&](const Budget& brief) {
        if (!witness::inner_traces_answer(context_, problem_, witness, stutter, brief)) return;
        throw std::logic_error("some inner traces answer a witness");
      });
    }
    result_.witness = std::move(witness);
    result_.witness_stutters = stutter && property_.kind != Property::Kind::Invariant;
  }

  void check_vacuity(const std::vector<spec::Signed>& assumptions, bool stutter) {
    session_.workshop.budget.attempt(side_seconds(), [&](const Budget& brief) {
      const Finding finding = find_any(problem_, form_, assumptions, stutter, brief);
      result_.is_vacuous = !finding.is_found && !finding.is_cut;
    });
  }

  Session& session_;
  Context& context_;
  const Problem& problem_;
  const Property& property_;
  Result& result_;
  spec::NormalForm form_;
  std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
};

}  // namespace

void decide(Session& session, const Problem& problem, Result& result) { Decision(session, problem, result).run(); }

}  // namespace hypersafe::check
