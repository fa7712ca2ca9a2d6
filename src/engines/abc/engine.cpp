#include "engines/abc/engine.hpp"

#include "engines/common/abc_calls.hpp"
#include "gates/induction.hpp"

namespace hypersafe::engines {
namespace {

class AbcSolver final : public GateSolver {
 public:
  using GateSolver::GateSolver;

  bool is_complete() const override { return true; }

 private:
  GateAnswer decide(const GateQuestion& question) override {
    const Depth depth = question.source.depth;
    // Bounded checking finds shallow runs far sooner than a search for a proof does. In company, another engine does
    // it.
    if (depth == kAnyDepth && !workspace.settings.is_alone) return prove(question.aig);
    const GateAnswer answer = search_with_abc(depth, question, workspace.budget);
    return depth == kAnyDepth && std::holds_alternative<CheckedUpTo>(answer) ? prove(question.aig) : answer;
  }

  // ABC's own ways to merge latches leave no invariant that could be rechecked.
  GateAnswer prove(const gates::Aig& aig) const {
    constexpr double kSimulatedSteps = 256;
    const gates::Transition transition(aig);
    gates::Walk walk(aig);
    gates::Guesses guesses(aig.latches.size());
    gates::simulate(walk, aig, kSimulatedSteps * static_cast<double>(aig.signals()), workspace.budget,
                    [&](std::span<const gates::Lanes> state, gates::Lanes runs) { guesses.observe(state, runs); });
    gates::keep_inductive(guesses, transition, walk, workspace.budget);
    const gates::Invariant& proven = guesses.invariant();
    return complete_with_abc({proven}, gates::merge_latches(transition, proven, proven), workspace.budget);
  }
};

class AbcEngine final : public Engine {
 public:
  std::string name() const override { return "abc"; }

  Fit fit(const Task& task, const Facts& /*facts*/) const override {
    if (std::optional<Fit> unfit = unfit_for_reachability(task)) return *unfit;
    if (!has_abc()) return {Fit::None, kAbcIsMissing};
    // On copies it is there in case the relational engine's guesses mislead that.
    return {task.compares_copies() && task.depth == kAnyDepth ? Fit::Poor : Fit::Fair};
  }

  std::vector<Rewrite> rewrites(const Task& /*task*/, Exprs& /*exprs*/) const override {
    return {Rewrite::Cone, Rewrite::Sharing};
  }

  Evidence run(const Task& task, const Facts& facts, Workspace& workspace) const override {
    workspace.method = "ABC on the composed circuit";
    AbcSolver solver(workspace);
    return {answer_by_reachability(task, facts, workspace, solver)};
  }
};

}  // namespace

const Engine& abc_engine() {
  static const AbcEngine kEngine;
  return kEngine;
}

}  // namespace hypersafe::engines
