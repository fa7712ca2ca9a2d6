#include "engines/common/reachability.hpp"

#include "problem/continuation.hpp"
#include "problem/spec_faults.hpp"
#include "symbolic/translation_check.hpp"

namespace hypersafe::engines {
namespace {

using symbolic::Aim;

constexpr std::size_t kMostKnownSteps = 64;

class ReachabilitySearch {
 public:
  ReachabilitySearch(const Task& task, const Facts& facts, Workspace& workspace, ReachabilitySolver& solver)
      : task_(task),
        facts_(facts),
        workspace_(workspace),
        context_(workspace.context),
        solver_(solver),
        form_(context_.exprs, task.property().body),
        goal_(spec::goal_of(form_, task.sought)) {}

  Outcome answer() {
    if (task_.property().skips_steps()) return find_paced_traces();
    switch (task_.question) {
      case Task::Question::ShortLasso: return reach({Aim::ShortLasso}, task_.depth);
      case Task::Question::ModelFault: return find_model_fault();
      case Task::Question::SpecFault: return find_spec_fault();
      case Task::Question::DeadEnd: return find_dead_end();
      default: return task_.needs_lasso(goal_) ? find_lasso() : find_prefix();
    }
  }

 private:
  static Witness* witness_in(Outcome& outcome) {
    Found* const found = std::get_if<Found>(&outcome);
    return found != nullptr ? &found->witness.value() : nullptr;
  }

  void note_checked(Depth depth) const {
    workspace_.stats.depth = std::max(workspace_.stats.depth, depth);
    workspace_.report_progress();
  }

  Reachability::Length wanted_length() const {
    if (task_.question != Task::Question::Traces) return Reachability::Length::Shortest;
    const bool is_shown = task_.wants_witness && task_.wants_shortest;
    return is_shown ? Reachability::Length::Short : Reachability::Length::Any;
  }

  /// Asks again for as long as the run that comes back takes a state for a dead end that is none.
  Outcome reach(const Aim& aim, Depth depth) {
    while (known_step_count_ < kMostKnownSteps) {
      const symbolic::Composition composition(context_.exprs, task_, facts_, aim, known_steps_);
      symbolic::check_translation(context_, composition, workspace_.budget);
      Reachability question{composition.model(), composition.target(), depth};
      if (aim.is_lasting())
        question.any_run_from = aim.prefix == kAnyDepth || task_.property().skips_steps() ? 1 : aim.prefix;
      if (!aim.is_lasting()) question.on_checked = [this](Depth checked) { note_checked(checked); };
      question.length = wanted_length();
      question.twins = composition.twins();
      if (depth == kAnyDepth && aim.kind != Aim::ShortLasso) question.loop = composition.loop();
      Outcome outcome = solver_.solve(question);
      Witness* const witness = witness_in(outcome);
      if (witness == nullptr) return outcome;
      const std::size_t known_before = known_step_count_;
      for (const auto& [trace, state] : composition.stops_in(context_, witness->traces[0])) {
        if (std::optional<GaveUp> failure = learn_step(*task_.problem->models[trace], state)) return *failure;
      }
      if (known_step_count_ != known_before) continue;
      *witness = composition.witness_of(context_, witness->traces[0]);
      return outcome;
    }
    return GaveUp{Reason::TooWide, "Without listing the states, it could not be told which of them are dead ends."};
  }

  /// Adds a step from the state to the known ones, unless it is a dead end.
  std::optional<GaveUp> learn_step(const Model& model, const Valuation& state) {
    const Problem alone = any_trace_of(model, Property::Kind::Invariant);
    const Task task{.problem = &alone};
    const symbolic::Composition composition(context_.exprs, task, facts_, {.kind = Aim::Step, .state = state}, {});
    Outcome outcome = solver_.solve({composition.model(), composition.target(), 1});
    if (const Witness* const run = witness_in(outcome)) {
      const Trace step = composition.witness_of(context_, run->traces[0]).traces[0];
      known_steps_[&model].push_back({step[0], step[1]});
      ++known_step_count_;
    }
    if (const GaveUp* const failure = std::get_if<GaveUp>(&outcome)) return *failure;
    const CheckedUpTo* const checked = std::get_if<CheckedUpTo>(&outcome);
    if (checked == nullptr || checked->depth != 0) return {};
    return GaveUp{Reason::TooWide, "The solver could not tell whether a state is a dead end."};
  }

  Outcome find_lasso() {
    Outcome outcome = reach({Aim::Lasso}, task_.depth);
    if (const CheckedUpTo* const checked = std::get_if<CheckedUpTo>(&outcome)) note_checked(checked->depth);
    return outcome;
  }

  Outcome find_prefix() {
    Outcome first = reach({Aim::Prefix}, task_.depth);
    const Witness* const completed = witness_in(first);
    if (completed == nullptr || prefix_goes_on(context_.exprs, task_, facts_, goal_)) return first;
    if (!task_.wants_witness) return reach({Aim::ContinuedPrefix}, kAnyDepth);

    // The shortest prefix may be one that cannot go on, so longer and longer ones are tried.
    const Depth shortest = completed->prefix.value();
    bool is_shortest = std::get<Found>(first).is_shortest;
    workspace_.open_prefix = *completed;
    for (Depth prefix = shortest; prefix <= task_.depth; ++prefix) {
      Outcome continued = reach({Aim::ContinuedPrefix, prefix}, kAnyDepth);
      if (Found* const found = std::get_if<Found>(&continued)) found->is_shortest = is_shortest;
      if (std::holds_alternative<Found>(continued) || std::holds_alternative<GaveUp>(continued)) return continued;
      is_shortest &= std::holds_alternative<Proved>(continued);
      if (std::holds_alternative<Proved>(continued)) workspace_.open_prefix.reset();
      if (is_shortest) note_checked(prefix);
      if (prefix != shortest || !solver_.is_complete()) continue;
      // If any prefix goes on, this loop ends.
      if (Outcome any = reach({Aim::ContinuedPrefix}, kAnyDepth); witness_in(any) == nullptr) return any;
    }
    return CheckedUpTo{workspace_.stats.depth};
  }

  /// The solver counts steps, so the positions of the formula are bounded within the model.
  Outcome find_paced_traces() {
    const bool is_bounded = task_.depth != kAnyDepth;
    if (task_.question != Task::Question::Traces || (is_bounded && task_.needs_lasso(goal_)))
      return GaveUp{Reason::TooWide,
                    "Under 'at', only the explicit engine looks for faults of the spec, or bounds a lasso."};
    Outcome outcome =
        reach(task_.needs_lasso(goal_) ? Aim{Aim::Lasso} : Aim{Aim::ContinuedPrefix, task_.depth}, kAnyDepth);
    if (Found* const found = std::get_if<Found>(&outcome)) found->is_shortest = found->witness.value().prefix == 1;
    if (!is_bounded || !std::holds_alternative<Proved>(outcome)) return outcome;
    note_checked(task_.depth);
    return CheckedUpTo{task_.depth};
  }

  static Outcome as_fault(Outcome outcome, bool is_in_spec) {
    Witness* const path = witness_in(outcome);
    if (path == nullptr) return outcome;
    if (!std::get<Found>(outcome).is_shortest)
      return GaveUp{Reason::TooWide, "A fault is reachable, but the solver could not tell how soon."};
    return FaultMet{path->length(), std::move(*path), is_in_spec};
  }

  Outcome find_model_fault() {
    Outcome outcome = as_fault(reach({Aim::ModelFault}, task_.depth), false);
    const FaultMet* const fault = std::get_if<FaultMet>(&outcome);
    if (fault == nullptr || fault->steps != 1) return outcome;
    // To a solver, a fault in the first step is as near as one in an initial state.
    const symbolic::Composition composition(context_.exprs, task_, facts_, {Aim::ModelFault}, {});
    Outcome at_start = solver_.solve({composition.model(), {.in_state = composition.target().in_state}, 1});
    Witness* const start = witness_in(at_start);
    if (start == nullptr) return std::holds_alternative<GaveUp>(at_start) ? at_start : outcome;
    *start = composition.witness_of(context_, start->traces[0]);
    return as_fault(std::move(at_start), false);
  }

  Outcome find_spec_fault() {
    Outcome outcome = reach({Aim::SpecFault}, task_.depth);
    const Witness* const path = witness_in(outcome);
    if (path == nullptr || ends_in_spec_fault(context_, form_, goal_, *path, workspace_.budget))
      return as_fault(std::move(outcome), true);
    return GaveUp{Reason::TooWide,
                  "An atom of the spec can fault, and without listing the states it is open whether that matters."};
  }

  Outcome find_dead_end() {
    Outcome outcome = reach({Aim::DeadEnd}, task_.depth);
    if (Witness* const path = witness_in(outcome)) path->traces[0].pop_back();
    return outcome;
  }

  const Task& task_;
  const Facts& facts_;
  Workspace& workspace_;
  Context& context_;
  ReachabilitySolver& solver_;
  spec::NormalForm form_;
  spec::Goal goal_;
  symbolic::KnownSteps known_steps_;
  std::size_t known_step_count_ = 0;
};

}  // namespace

std::optional<Fit> unfit_for_reachability(const Task& task) {
  if (task.asks_about_all_states()) return Fit{Fit::None, "Only the engines explicit and bdd decide CTL and COMPUTE."};
  if (!task.alternates()) return {};
  return Fit{Fit::None, "Only the engines explicit, bdd and bounded take every formula with one alternation."};
}

Outcome answer_by_reachability(const Task& task, const Facts& facts, Workspace& workspace, ReachabilitySolver& solver) {
  if (task.depth == 0) return CheckedUpTo{0};
  return ReachabilitySearch(task, facts, workspace, solver).answer();
}

}  // namespace hypersafe::engines
