#include "check/decision.hpp"

#include <chrono>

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
    Reading reading = read(is_invariant ? reads_only_states() : session_.options.dead_ends == DeadEnds::Stutter);
    if (compares && reading.reason != Reason::Depth) compare(reading);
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
  bool reads_only_states() const {
    const std::vector<ExprId> leaves = context_.exprs.leaves(property_.body.atoms());
    return std::all_of(leaves.begin(), leaves.end(), [&](ExprId leaf) { return context_.exprs[leaf].op == Op::State; });
  }

  double side_seconds() const {
    return std::max(kSideSeconds, std::chrono::duration<double>(std::chrono::steady_clock::now() - started_).count());
  }

  Finding search(bool stutter) {
    const bool is_invariant = property_.kind == Property::Kind::Invariant;
    const Query query{
        session_.workshop, session_.options, problem_, {.stutter = stutter, .fairness = !is_invariant}, result_.stats};
    if (property_.alternates()) return find_outer_traces(query, form_, result_.method);
    const spec::Signed wanted{property_.body.root(), !property_.quantifiers[0].universal};
    const spec::Goal goal = spec::goal_of(form_, spec::conjuncts_of(property_.body, wanted));
    // Where nothing but premises is sought, no prefix is more telling than another.
    const bool is_all_premises = goal.rest == spec::NormalForm::kTrueFormula && goal.premises != goal.rest;
    const bool needs_lasso = !is_invariant && (!goal.is_finite || is_all_premises || session_.options.general_method);
    result_.method = needs_lasso ? "lasso search of the Büchi product" : "breadth-first search of the product";
    return needs_lasso ? find_lasso(query, form_, goal) : find_prefix(query, form_, goal);
  }

  Reading read(bool stutter) {
    try {
      Reading reading{stutter, search(stutter), Verdict::Unknown, {}};
      const Finding& finding = reading.finding;
      const bool is_refuted = finding.is_found && property_.quantifiers[0].universal;
      if (!finding.models_are_clean) {
        session_.surveys.rule_out_faults(problem_.models, is_refuted       ? finding.witness->answer_length()
                                                          : finding.is_cut ? result_.stats.depth
                                                                           : Surveys::kUnbounded);
      }
      if (finding.is_cut) {
        reading.reason = Reason::Depth;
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
    const Options options;
    Stats stats;
    const Query query{{context_, session_.workers, budget, reductions, session_.totals},
                      options,
                      problem,
                      {.stutter = stutter},
                      stats,
                      false};
    const spec::Goal goal = spec::goal_of(form, conjuncts);
    return goal.is_finite ? find_prefix(query, form, goal) : find_lasso(query, form, goal);
  }

  bool has_traces(Reading& reading) {
    if (property_.kind == Property::Kind::Invariant) return result_.stats.states != 0;
    const std::size_t shown = reading.finding.witness ? reading.finding.witness->traces.size() : 0;
    for (const Model* model : std::span(problem_.models).subspan(shown)) {
      const std::pair key{model, reading.stutter};
      if (!session_.has_traces.contains(key)) {
        Problem alone{{}, {model}};
        alone.property.quantifiers = {{false, ""}};
        alone.property.body.add({Connective::Atom, {}, kTrue, {}, {}});
        spec::NormalForm form(context_.exprs, alone.property.body);
        session_.has_traces[key] = find_any(alone, form, {}, reading.stutter, session_.workshop.budget).is_found;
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
    if (const std::optional<std::string> flaw = witness::replay_traces(context_, problem_, witness, stutter, budget)) {
      throw std::logic_error("a witness fails its replay: " + *flaw);
    }
    const std::span<const Quantifier> inner = std::span(property_.quantifiers).subspan(property_.outer_block());
    if (inner.empty()) {
      if (!witness::settles_formula(context_, problem_, witness))
        throw std::logic_error("a witness does not settle its formula");
      result_.blame = witness::find_blame(context_, problem_, witness);
    } else if (std::all_of(inner.begin(), inner.end(),
                           [&](const Quantifier& q) { return q.universal == inner[0].universal; })) {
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
      result_.is_vacuous = !find_any(problem_, form_, assumptions, stutter, brief).is_found;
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
