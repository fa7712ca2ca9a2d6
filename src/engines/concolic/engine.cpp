#include "engines/concolic/engine.hpp"

#include "concolic/unrolling.hpp"
#include "engines/common/reachability.hpp"

namespace hypersafe::engines {
namespace {

using concolic::Answer;

/// The effort where neither a depth nor a deadline is given.
constexpr double kConcolicEffort = 10;
constexpr Depth kConcolicDepth = 200;
/// How far past its earliest end a loop may close.
constexpr Depth kLongestContinuation = 256;

/// One question, on the model unrolled as far as it needs.
class UnrolledSearch {
 public:
  UnrolledSearch(const Reachability& question, Workspace& workspace, const Budget& budget)
      : question_(question),
        workspace_(workspace),
        total_(workspace.context.exprs, question.model),
        engine_(workspace.context.exprs, budget),
        unrolling_(engine_, total_) {}

  UnrolledSearch(const UnrolledSearch&) = delete;
  UnrolledSearch& operator=(const UnrolledSearch&) = delete;
  /// Also where the search is stopped.
  ~UnrolledSearch() {
    if (engine_.made_concrete()) workspace_.stats.made_concrete = true;
  }

  /// Under a deadline, the lengths that it could not settle are tried again with more patience.
  Outcome find_shortest() {
    constexpr Depth kLengthsPastOpen = 16;
    const bool persists = workspace_.settings.has_deadline;
    Depth covered = 0;
    for (Depth round = 1; covered < question_.depth && (round == 1 || persists); ++round) {
      for (Depth steps = covered + 1; steps <= question_.depth; ++steps) {
        const Answer answer = steer_to_target(steps);
        if (answer == Answer::Yes) return Found{run_of(steps), covered + 1 == steps};
        if (answer == Answer::No && covered + 1 == steps) covered = steps;
        if (question_.on_checked) question_.on_checked(covered);
        // Every later length costs as much again, and the time is better spent on the first that is open.
        if (persists && steps > 2 * covered + kLengthsPastOpen * round) break;
      }
      engine_.be_more_patient();
    }
    return CheckedUpTo{covered};
  }

  Outcome find_any(Depth shortest) {
    const Depth longest = question_.depth != kAnyDepth ? question_.depth : shortest + kLongestContinuation;
    Depth covered = 0;
    for (Depth added = 0;; added = std::max<Depth>(1, 2 * added)) {
      const Depth steps = std::min(shortest + added, longest);
      const Answer answer = steer_to_target(steps);
      if (answer == Answer::Yes) return Found{run_of(steps), false};
      if (answer == Answer::No) covered = steps;
      if (answer == Answer::No && engine_.steer(unrolling_.path(steps)) == Answer::No) return Proved{};
      if (steps == longest) return CheckedUpTo{covered};
    }
  }

 private:
  ExprId in_state(Depth steps) { return unrolling_.at(question_.target.in_state, steps - 1); }

  Answer steer_to_target(Depth steps) {
    Exprs& exprs = engine_.exprs();
    unrolling_.extend_to(steps);
    std::vector<ExprId> conditions = unrolling_.path(steps);
    const ExprId in_step = exprs.both(conditions.back(), unrolling_.at(question_.target.in_step, steps - 1));
    conditions.back() = exprs.either(in_state(steps), in_step);
    return engine_.steer(conditions);
  }

  Witness run_of(Depth steps) {
    if (!engine_.holds(in_state(steps))) return {.traces = {unrolling_.trace(steps)}};
    Trace run = unrolling_.trace(steps - 1);
    run.push_back(run.back());
    return {.traces = {std::move(run)}};
  }

  const Reachability& question_;
  Workspace& workspace_;
  TotalModel total_;
  concolic::Engine engine_;
  concolic::Unrolling unrolling_;
};

class ConcolicSolver final : public ReachabilitySolver {
 public:
  ConcolicSolver(Workspace& workspace, const Budget& budget) : workspace_(workspace), budget_(budget) {}

  bool is_complete() const override { return false; }

  Outcome solve(const Reachability& question) override {
    UnrolledSearch search(question, workspace_, budget_);
    return question.any_run_from ? search.find_any(*question.any_run_from) : search.find_shortest();
  }

 private:
  Workspace& workspace_;
  const Budget& budget_;
};

class ConcolicEngine final : public Engine {
 public:
  std::string name() const override { return "concolic"; }

  Fit fit(const Task& task, const Facts& facts) const override {
    if (std::optional<Fit> unfit = unfit_for_reachability(task)) return *unfit;
    if (task.property().skips_steps()) return {Fit::None, "The concolic search compares runs only in lockstep."};
    // On gates, Z3 has nothing over the bounded engine.
    const auto is_circuit = [&](const Model* model) { return facts.of(*model).is_circuit; };
    const std::vector<const Model*>& models = task.problem->models;
    if (concolic::has_solver() && std::all_of(models.begin(), models.end(), is_circuit)) return {Fit::Remote};
    if (!concolic::has_solver())
      return {Fit::None, "A concolic search could find violations; build with the package libz3-dev."};
    return {.prospect = Fit::Poor, .only_refutes = true};
  }

  std::vector<Rewrite> rewrites(const Task& /*task*/, Exprs& /*exprs*/) const override {
    return {Rewrite::Cone, Rewrite::Sharing};
  }

  Evidence run(const Task& task, const Facts& facts, Workspace& workspace) const override {
    workspace.method = "concolic search";
    workspace.stats.made_concrete = false;
    const bool limits_effort = task.depth == kAnyDepth && !workspace.settings.has_deadline;
    Task bounded = task;
    if (limits_effort) bounded.depth = kConcolicDepth;
    std::optional<Outcome> outcome;
    const auto search = [&](const Budget& budget) {
      ConcolicSolver solver(workspace, budget);
      outcome = answer_by_reachability(bounded, facts, workspace, solver);
    };
    limits_effort ? void(workspace.budget.attempt_counted(kConcolicEffort, search)) : search(workspace.budget);
    workspace.budget.check();
    if (!outcome) return {CheckedUpTo{workspace.stats.depth}};
    if (!std::holds_alternative<Proved>(*outcome)) return {std::move(*outcome)};
    // Z3's terms are not checked against the plain evaluator as a circuit is, so they carry no proof.
    if (bounded.depth != kAnyDepth) workspace.stats.depth = bounded.depth;
    return {CheckedUpTo{workspace.stats.depth}};
  }
};

}  // namespace

const Engine& concolic_engine() {
  static const ConcolicEngine kEngine;
  return kEngine;
}

}  // namespace hypersafe::engines
