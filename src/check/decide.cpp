#include "check/decide.hpp"

#include "base/collections.hpp"
#include "check/confirm.hpp"
#include "check/judge.hpp"
#include "check/smallest_cause.hpp"
#include "spec/implications.hpp"
#include "witness/blame.hpp"
#include "witness/inner_traces.hpp"
#include "witness/lassos.hpp"

namespace hypersafe::check {
namespace {

/// Each search that adds to a verdict gets this long, or a part of the time that the verdict took.
constexpr double kBriefSeconds = 2;
constexpr double kBriefShare = 0.1;
constexpr double kShorteningSeconds = 8;
/// A dead end that no search has met is only looked for in passing.
constexpr double kPassingSeconds = 0.5;
constexpr std::size_t kPassingStates = 100'000;

/// What follows a ruling. Each step is brief, and none takes a verdict away because it is cut short.
class Conclusion {
 public:
  Conclusion(Session& session, const Problem& problem)
      : session_(session),
        context_(session.context),
        problem_(problem),
        property_(problem.property),
        portfolio_(session),
        follow_ups_(session, portfolio_, problem) {}

  Result reach() {
    const auto started = std::chrono::steady_clock::now();
    ruling_ = Judge(session_, portfolio_, follow_ups_, problem_).rule();
    if (ruling_.fault) throw ReachableFault(ruling_.fault->error);
    took_ = std::chrono::duration<double>(std::chrono::steady_clock::now() - started).count();
    brief_.seconds = std::max(kBriefSeconds, kBriefShare * took_);
    result_ = {.verdict = ruling_.verdict,
               .reason = ruling_.reason,
               .method = ruling_.answer.method,
               .notes = ruling_.answer.notes,
               .if_ignored = ruling_.if_ignored,
               .if_stuttered = ruling_.if_stuttered,
               .stats = ruling_.answer.stats};
    if (const auto* const proved = ruling_.answer.as<engines::Proved>()) result_.proof = proved->proof;
    result_.is_rechecked = result_.proof && !result_.proof->invariant.merges.empty();
    if (ruling_.witness() != nullptr) {
      stop_of([&] { prefer_prefix(); });
      explain(*ruling_.witness());
    } else if (!result_.reason && !property_.alternates()) {
      check_assumptions();
    }
    check_vacuity();
    if (result_.verdict == Verdict::Holds && result_.is_vacuous == false && !result_.witness && !problem_.if_vacuous)
      stop_of([&] { find_idle_implications(); });
    stop_of([&] { find_dead_end(); });
    portfolio_.stop_all();
    append(result_.notes, portfolio_.mishaps());
    return std::move(result_);
  }

 private:
  void check_assumptions() {
    for (const Model* model : problem_.models) {
      if (!model->has_assumptions || session_.options.dead_ends == DeadEnds::Stutter) continue;
      Finding<const Model*> empty;
      const bool is_cut =
          stop_of([&] {
            empty = portfolio_.await([&] { return follow_ups_.without_traces(*model, ruling_.search, true, brief_); });
          }).has_value();
      if (empty.found) {
        result_.verdict = Verdict::Unknown;
        result_.reason = Reason::NoTraces;
        return;
      }
      const std::string note =
          "A brief search could not tell whether the assumptions of " + model->name + " let any run go on for ever.";
      if ((is_cut || empty.obstacle) && !contains(result_.notes, note)) result_.notes.push_back(note);
    }
  }

  /// Where an exhaustive search is likely to end, it gets its time. A leak is worth more at once than at its shortest.
  Terms terms_for_shortening(const Task& shorter) const {
    const Lineup lineup = line_up(shorter, Facts(context_.exprs, problem_, session_.facts), session_.candidates, false);
    const bool has_favourite = !lineup.entrants.empty() && lineup.entrants[0].fit.prospect == Prospect::Good;
    return has_favourite && problem_.models[0]->secrets.empty() ? Terms() : Terms{std::max(kShorteningSeconds, took_)};
  }

  /// A random run or a search for a proof may have found a prefix that is longer than it need be.
  void shorten(Witness& witness) {
    Task shorter = ruling_.search;
    shorter.checkpoint.clear();
    while (!result_.is_shortest) {
      shorter.depth = witness.prefix.value() - 1;
      const Answer answer = portfolio_.solve(shorter, terms_for_shortening(shorter));
      const auto* const found = answer.as<engines::Found>();
      result_.is_shortest = found != nullptr ? found->is_shortest : answer.as<engines::GaveUp>() == nullptr;
      if (found == nullptr) return;
      witness = found->witness.value();
      result_.method = answer.method;
    }
  }

  /// A prefix that settles the formula says more than a lasso does.
  void prefer_prefix() {
    const bool shows_loop = !ruling_.witness()->prefix || !ruling_.search.may_repeat_inputs;
    if (!shows_loop || session_.options.general_method) return;
    const std::optional<Task> task = prefix_task(context_.exprs, ruling_.search);
    if (!task) return;
    const Answer answer = portfolio_.solve(*task, brief_);
    const auto* const found = answer.as<engines::Found>();
    if (found == nullptr || found->witness.value().faulty_step) return;
    ruling_.search = *task;
    ruling_.answer.outcome = *found;
    result_.method = answer.method;
  }

  void explain(Witness witness) {
    const Task& search = ruling_.search;
    result_.is_shortest = witness.prefix && ruling_.answer.as<engines::Found>()->is_shortest;
    if (witness.prefix && !result_.is_shortest) stop_of([&] { shorten(witness); });
    if (!search.may_repeat_inputs && witness.loop) {
      witness.prefix.reset();
      result_.is_shortest = false;
      if (witness.runs.empty()) witness::tighten(witness);
    }
    const auto is_first = [&](const Model* model) { return model == problem_.models[0]; };
    const bool compares_copies =
        witness.traces.size() > 1 && std::all_of(problem_.models.begin(), problem_.models.end(), is_first);
    if (compares_copies && !property_.skips_steps() && !property_.alternates() && property_.quantifiers[0].universal) {
      stop_of([&] {
        Witness aligned = witness;
        Cause cause = reduce_to_cause(session_, search, result_.stats, aligned);
        confirm(context_, search, {engines::Found{aligned}}, session_.budget);
        witness = std::move(aligned);
        result_.cause = std::move(cause);
      });
    }
    if (!property_.alternates()) {
      result_.blame = witness::find_blame(context_, problem_, witness);
    } else if (alternations(property_) == 1) {
      result_.inner_rechecked = session_.budget.attempt(brief_.seconds.value(), [&](const Budget& brief) {
        if (witness::inner_traces_answer(context_, problem_, witness, search.stuttering, brief))
          throw std::logic_error("some inner traces answer a witness");
      });
    }
    result_.witness = std::move(witness);
    result_.witness_stutters = search.stuttering != Stuttering::None;
  }

  void check_vacuity() {
    const bool has_universal = property_.alternates() || property_.quantifiers[0].universal;
    std::vector<spec::Signed> assumptions;
    if (has_universal) {
      spec::NormalForm form(context_.exprs, property_.body);
      assumptions = spec::assumptions_of(form);
    }
    for (const spec::Signed& assumption : assumptions) {
      const bool is_written = property_.body.nodes[assumption.node].span.begin != property_.span.begin;
      if (assumption.positive && is_written && !property_.alternates()) result_.premises.push_back(assumption.node);
    }
    if (result_.verdict == Verdict::Unknown) return;
    if (result_.verdict == Verdict::Violated || assumptions.empty()) {
      result_.is_vacuous = false;
      return;
    }
    // A leak question has a stricter test of its own.
    if (problem_.if_vacuous) return;
    const Task task{
        .problem = &problem_, .sought = assumptions, .stuttering = ruling_.search.stuttering, .wants_witness = false};
    stop_of([&] {
      const Answer answer = portfolio_.solve(task, session_.options.settles_vacuity ? Terms() : brief_);
      if (answer.as<engines::Found>() != nullptr) result_.is_vacuous = false;
      if (answer.as<engines::Proved>() != nullptr) result_.is_vacuous = true;
    });
  }

  /// The search ends with the first implication about which it cannot tell soon.
  void find_idle_implications() {
    const Formula& body = property_.body;
    const spec::Implications implications = spec::implications_of(body);
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::duration<double>(brief_.seconds.value());
    for (const std::uint32_t id : implications.nodes) {
      Problem& triggered = side_problems_.emplace_back(Problem{property_, problem_.models});
      spec::NormalForm form(context_.exprs, body);
      Task task{.problem = &triggered,
                .sought = spec::assumptions_of(form),
                .stuttering = ruling_.search.stuttering,
                .is_fair = ruling_.search.is_fair,
                .wants_witness = false};
      task.sought.push_back(
          {triggered.property.body.add({Connective::Eventually, {body.nodes[id].operands[0]}}), true});
      const Answer answer = portfolio_.solve(task, {std::max(kPassingSeconds, kBriefShare * took_)});
      if (answer.as<engines::Proved>() != nullptr) result_.idle_implications.push_back(id);
      if (answer.as<engines::GaveUp>() != nullptr || std::chrono::steady_clock::now() > deadline) break;
    }
    result_.is_vacuous = implications.are_all(result_.idle_implications);
  }

  void find_dead_end() {
    const bool compares =
        session_.options.dead_ends == DeadEnds::Compare && property_.kind != Property::Kind::Invariant;
    const bool is_split = result_.reason == Reason::Deadlock;
    if (!compares || (result_.reason && !is_split && result_.reason != Reason::NoTraces)) return;
    const bool is_met = is_split || ruling_.answer.dead_ends == engines::Known::Yes;
    const std::size_t states = is_met ? SIZE_MAX : std::max<std::size_t>(kPassingStates, result_.stats.model_states);
    const Terms terms = is_split ? Terms() : is_met ? brief_ : Terms{kPassingSeconds};
    result_.dead_end = portfolio_.await([&] { return follow_ups_.dead_end(states, terms); }).found;
  }

  Session& session_;
  Context& context_;
  const Problem& problem_;
  const Property& property_;
  /// Those of further tasks, which the portfolio remembers.
  std::deque<Problem> side_problems_;
  Portfolio portfolio_;
  FollowUps follow_ups_;
  Ruling ruling_;
  /// Seconds, until the ruling.
  double took_ = 0;
  Terms brief_;
  Result result_;
};

}  // namespace

Result decide(Session& session, const Problem& problem) { return Conclusion(session, problem).reach(); }

}  // namespace hypersafe::check
