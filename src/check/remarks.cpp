#include "check/remarks.hpp"

#include <fmt/format.h>

#include "base/collections.hpp"
#include "check/confirm.hpp"
#include "check/judge.hpp"
#include "check/leak_proof.hpp"
#include "check/left_out.hpp"
#include "check/smallest_cause.hpp"
#include "spec/implications.hpp"
#include "witness/blame.hpp"
#include "witness/branching.hpp"
#include "witness/inner_traces.hpp"
#include "witness/lassos.hpp"
#include "witness/power_up.hpp"

namespace hypersafe::check {
namespace {

/// Each search that adds to a verdict gets this long, or a part of the time that the verdict took.
constexpr double kBriefSeconds = 2;
constexpr double kBriefShare = 0.1;
constexpr double kShorteningSeconds = 8;
/// A dead end that no search has met is only looked for in passing.
constexpr double kPassingSeconds = 0.5;
constexpr std::size_t kPassingStates = 100'000;

std::string places_of_undefined(const Model& model, const Witness& witness) {
  constexpr std::size_t kMostPlaces = 5;
  std::vector<std::string> places;
  for (std::size_t step = 0; step < witness.answer_length(); ++step) {
    for (VarId id = 0; id < model.variables.size() && places.size() < kMostPlaces; ++id) {
      const auto differs = [&](const Trace& trace) { return trace[step][id] != witness.traces[0][step][id]; };
      if (!model.variables[id].is_undefined || std::none_of(witness.traces.begin(), witness.traces.end(), differs))
        continue;
      const Location location = Location::of(model.variables[id].span);
      const std::string place = location.line == 0 ? model.name : fmt::format("{}:{}", location.file, location.line);
      if (!contains(places, place)) places.push_back(place);
    }
  }
  return fmt::format("The verdict depends on an x or an undriven wire at {}.", fmt::join(places, ", "));
}

/// A simulator would not show a witness in which a two-state register starts at another value than 0.
std::optional<std::string> note_on_two_state_start(const Exprs& exprs, const Problem& problem, const Witness& witness) {
  for (std::size_t trace = 0; trace < witness.traces.size(); ++trace) {
    const Model& model = *problem.models[trace];
    std::vector<bool> matters;
    for (VarId id = 0; id < model.variables.size(); ++id) {
      if (!model.variables[id].simulates_as_zero || witness.traces[trace][0][id] == 0) continue;
      if (matters.empty()) matters = model.cone_of_influence(exprs, problem.property.leaves_on(exprs, trace));
      if (matters[id])
        return fmt::format(
            "'{}' has a two-state type, but starts at any value, as on a chip; --zero-init starts it at 0, as a "
            "simulator does.",
            model.signal_of(id));
    }
  }
  return {};
}

/// Explains a ruling: finds a shorter witness and its cause, signs of vacuity, and a dead end. Nothing here changes a
/// verdict, so each search may be cut short by the clock.
class Remarks {
 public:
  /// `seconds` is the time that the ruling took.
  Remarks(Session& session, Judge& judge, const query::Formulation& formulation, Ruling ruling, double seconds)
      : session_(session),
        context_(session.context),
        portfolio_(judge.portfolio()),
        traces_(judge.traces()),
        formulation_(formulation),
        ruling_(std::move(ruling)),
        problem_(*ruling_.search.problem),
        property_(problem_.property),
        took_(seconds),
        brief_{std::max(kBriefSeconds, kBriefShare * seconds)},
        result_{.verdict = ruling_.verdict,
                .reason = ruling_.reason,
                .method = ruling_.answer.method,
                .notes = ruling_.answer.notes,
                .distance = ruling_.distance,
                .roles = formulation.roles,
                .is_vacuous = ruling_.is_vacuous,
                .if_ignored = ruling_.if_ignored,
                .if_stuttered = ruling_.if_stuttered,
                .if_exact = ruling_.if_exact,
                .stats = ruling_.answer.stats} {}

  Decision make() {
    if (const auto* const proved = ruling_.answer.as<engines::Proved>()) result_.proof = proved->proof;
    result_.is_rechecked = result_.proof && !result_.proof->invariant.merges.empty();
    property_.is_branching() ? remark_on_branching() : remark_on_traces();
    result_.witness_stutters = result_.witness && ruling_.search.stuttering != Stuttering::None;
    stop_of([&] { find_dead_end(); });
    portfolio_.stop_all();
    append(result_.notes, portfolio_.mishaps());
    return std::move(result_);
  }

 private:
  void remark_on_branching() {
    const auto* const value = ruling_.answer.as<engines::Evaluated>();
    if (value == nullptr || !value->has_traces) return;
    const Formula& body = property_.body;
    result_.witness = value->path;
    if (value->path)
      result_.claims = witness::claims_along(context_, body, value->holds, *value->path, value->truths).value();
    if (result_.reason) return;
    const spec::Implications implications = spec::implications_of(body);
    for (const std::uint32_t id : implications.nodes) {
      if (value->holds && !value->distance && !value->is_ever_true[body.nodes[id].operands[0]])
        result_.idle_implications.push_back(id);
    }
    result_.is_vacuous = implications.are_all(result_.idle_implications);
  }

  void remark_on_traces() {
    if (ruling_.witness() != nullptr) {
      stop_of([&] { prefer_prefix(); });
      explain(*ruling_.witness());
      if (const std::optional<std::string> note =
              note_on_two_state_start(context_.exprs, problem_, result_.witness.value()))
        result_.notes.push_back(*note);
      note_power_up_values();
      if (result_.reason == Reason::Undefined)
        result_.notes.push_back(places_of_undefined(*problem_.models[0], result_.witness.value()));
    } else if (const std::optional<Witness>& prefix = ruling_.answer.open_prefix) {
      result_.witness = prefix;
      result_.is_open_prefix = true;
      result_.blame = witness::find_blame(context_, problem_, *prefix);
    }
    check_vacuity();
    if (result_.verdict == Verdict::Holds) {
      stop_of([&] {
        if (auto note = note_on_pairs_left_out(session_, portfolio_, ruling_.search, brief_))
          result_.notes.push_back(*note);
      });
    }
    if (result_.verdict != Verdict::Holds || result_.is_vacuous != false || result_.witness) return;
    if (!formulation_.blind) {
      if (property_.trajectories() == 0) find_idle_implications();
    } else if (problem_.models.size() == 2 && !property_.alternates()) {
      stop_of([&] { result_.leak_proof = explain_proof(session_, formulation_.for_proof(), result_.proof.get()); });
    }
  }

  void note_power_up_values() {
    const bool is_assertion = property_.assertion != nullptr && !property_.is_cover();
    if ((formulation_.reset_steps == 0 && !is_assertion) || !result_.blame || !problem_.models[0]->is_design) return;
    session_.budget.attempt(kBriefSeconds, [&](const Budget& brief) {
      const std::vector<std::string> names = witness::needed_power_up_values(
          context_, problem_, result_.witness.value(), result_.blame.value(), formulation_.reset_steps, brief);
      if (names.empty()) return;
      const std::string list = fmt::format("the power-up value of '{}'", fmt::join(names, "', '"));
      result_.notes.push_back(
          is_assertion
              ? fmt::format("The run below needs {}. Only --reset, or an assumption, starts a run with a reset.", list)
              : fmt::format("The leak below needs {}, which the reset leaves alone.", list));
    });
  }

  Answer solve(const Task& task, const Terms& terms) {
    Answer answer = portfolio_.await([&] { return traces_.ask(task, terms); });
    portfolio_.stop_all();
    return answer;
  }

  /// Whether the task has any traces; nothing if that is not determined. With `insists`, a search by counted work
  /// follows one that the clock has cut short, so that a task of modest size gets the same answer on every run.
  std::optional<bool> has_traces(const Task& task, const Terms& terms, bool insists) {
    std::optional<bool> found;
    stop_of([&] {
      Answer answer = portfolio_.solve(task, terms);
      if (insists && answer.as<engines::GaveUp>() != nullptr)
        answer = solve_by_counted_work(session_, portfolio_, task);
      if (answer.as<engines::Found>() != nullptr) found = true;
      if (answer.as<engines::Proved>() != nullptr) found = false;
    });
    return found;
  }

  /// Where an exhaustive search is likely to end, it gets its time. A leak is worth more at once than at its shortest.
  Terms terms_for_shortening(const Task& shorter) const {
    const Schedule schedule = schedule_for(shorter, Facts(context_.exprs, problem_, session_.facts),
                                           session_.candidates(EngineChoice::Users), false);
    const bool has_favourite = !schedule.slots.empty() && schedule.slots[0].fit.prospect == Prospect::Good;
    return has_favourite && problem_.models[0]->secrets.empty() ? Terms() : Terms{std::max(kShorteningSeconds, took_)};
  }

  /// A random run or a search for a proof may have found a prefix that is longer than it need be.
  void shorten(Witness& witness) {
    Task shorter = ruling_.search;
    shorter.checkpoint.clear();
    while (!result_.is_shortest) {
      shorter.depth = witness.prefix.value() - 1;
      const Answer answer = solve(shorter, terms_for_shortening(shorter));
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
    const Answer answer = solve(*task, brief_);
    const auto* const found = answer.as<engines::Found>();
    if (found == nullptr || found->witness.value().faulty_step) return;
    ruling_.search = *task;
    ruling_.answer.outcome = *found;
    result_.method = answer.method;
  }

  void explain(Witness witness) {
    const Task& search = ruling_.search;
    result_.is_shortest = witness.prefix && ruling_.answer.as<engines::Found>()->is_shortest;
    // With alternation, a second search would meet the same prefix first.
    if (witness.prefix && !result_.is_shortest && !property_.alternates() && session_.options.shortens)
      stop_of([&] { shorten(witness); });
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
        engines::Evidence evidence{engines::Found{aligned}};
        confirm(context_, search, evidence, session_.budget);
        witness = std::move(aligned);
        result_.cause = std::move(cause);
      });
    }
    if (!property_.alternates()) {
      result_.blame = witness::find_blame(context_, problem_, witness);
    } else if (has_one_inner_block(property_)) {
      result_.inner_rechecked = session_.budget.attempt(brief_.seconds.value(), [&](const Budget& brief) {
        if (witness::inner_traces_answer(context_, problem_, witness, search.stuttering, brief))
          throw std::logic_error("some inner traces answer a witness");
      });
    }
    result_.witness = std::move(witness);
  }

  void check_vacuity() {
    const std::optional<Task> task = vacuity_task(context_.exprs, ruling_.search);
    // A guard's witness need not meet the premises as they are written, and an open prefix may not keep them.
    const bool shows_premises =
        &problem_ == &formulation_.problem && !property_.alternates() && !result_.is_open_prefix;
    for (const spec::Signed& premise : task&& shows_premises ? task->sought : std::vector<spec::Signed>()) {
      const bool is_written = property_.body.nodes[premise.node].span.begin != property_.span.begin;
      if (premise.positive && is_written) result_.premises.push_back(premise.node);
    }
    if (result_.verdict == Verdict::Unknown || result_.is_vacuous) return;
    const std::optional<bool> are_met =
        result_.verdict == Verdict::Violated || !task ? true : has_traces(*task, brief_, true);
    if (are_met) result_.is_vacuous = !*are_met;
  }

  /// The formula is vacuous if it has only implications that are never triggered. Once one is triggered, the search
  /// serves only for warnings, and ends with the first implication about which it cannot tell soon.
  void find_idle_implications() {
    const Formula& body = property_.body;
    const spec::Implications implications = spec::implications_of(body);
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::duration<double>(brief_.seconds.value());
    bool may_be_vacuous = !implications.demands_more;
    for (const std::uint32_t id : implications.nodes) {
      if (!may_be_vacuous && std::chrono::steady_clock::now() > deadline) break;
      Problem triggered{property_, problem_.models};
      spec::NormalForm form(context_.exprs, body);
      Task task{.sought = spec::assumptions_of(form),
                .stuttering = ruling_.search.stuttering,
                .is_fair = ruling_.search.is_fair,
                .wants_witness = false};
      task.sought.push_back(
          {triggered.property.body.add({Connective::Eventually, {body.nodes[id].operands[0]}}), true});
      task.problem = &portfolio_.keep(std::move(triggered));
      const std::optional<bool> is_triggered =
          has_traces(task, {std::max(kPassingSeconds, may_be_vacuous ? took_ : kBriefShare * took_)}, may_be_vacuous);
      if (!is_triggered) break;
      if (!*is_triggered) result_.idle_implications.push_back(id);
      may_be_vacuous &= !*is_triggered;
    }
    const bool is_settled = !may_be_vacuous || implications.are_all(result_.idle_implications);
    result_.is_vacuous = is_settled ? std::optional(may_be_vacuous) : std::nullopt;
  }

  void find_dead_end() {
    const bool compares =
        session_.options.dead_ends == DeadEnds::Compare && property_.kind != Property::Kind::Invariant;
    const bool is_split = result_.reason == Reason::Deadlock;
    if (!compares || (result_.reason && !is_split && result_.reason != Reason::NoTraces)) return;
    const bool is_met = is_split || ruling_.answer.dead_ends == engines::Known::Yes;
    const std::size_t states = is_met ? SIZE_MAX : std::max<std::size_t>(kPassingStates, result_.stats.model_states);
    const Terms terms = is_split || (is_met && property_.is_branching()) ? Terms()
                        : is_met                                         ? brief_
                                                                         : Terms{kPassingSeconds};
    FollowUps follow_ups(session_, portfolio_, problem_);
    result_.dead_end = portfolio_.await([&] { return follow_ups.dead_end(states, terms); }).found;
  }

  Session& session_;
  Context& context_;
  Portfolio& portfolio_;
  TraceSearch& traces_;
  const query::Formulation& formulation_;
  Ruling ruling_;
  /// The ruling is about this problem, which may be that of a guard.
  const Problem& problem_;
  const Property& property_;
  double took_;
  Terms brief_;
  Decision result_;
};

}  // namespace

Checked decide(Session& session, const query::Obligations& obligations, const query::Formulation& formulation) {
  const auto started = std::chrono::steady_clock::now();
  Judge judge(session);
  Ruling ruling = judge.rule(obligations, formulation);
  session.end_of_turn.reset();
  if (ruling.fault) throw ReachableFault(ruling.fault->error);
  const double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - started).count();
  const Problem* const problem = ruling.search.problem;
  return {problem, obligations.number, Remarks(session, judge, formulation, std::move(ruling), seconds).make()};
}

}  // namespace hypersafe::check
