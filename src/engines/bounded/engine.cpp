#include "engines/bounded/engine.hpp"

#include "engines/bounded/alternation/search.hpp"
#include "engines/common/duels.hpp"
#include "engines/common/gate_solver.hpp"

namespace hypersafe::engines {
namespace {

/// Where nothing else would end the search. A run that closes a loop costs far more per step.
constexpr Depth kDeepestSearch = 1000;
constexpr Depth kDeepestLoop = 64;

class BoundedSolver final : public GateSolver {
 public:
  BoundedSolver(Workspace& own_workspace, const Task& task) : GateSolver(own_workspace), task_(task) {}

  bool is_complete() const override { return false; }

 private:
  GateAnswer decide(const GateQuestion& question) override {
    const bool is_lasting = question.source.any_run_from.has_value();
    Depth depth = question.source.depth;
    if (depth == kAnyDepth && is_lasting) depth = *question.source.any_run_from + kDeepestLoop;
    if (depth == kAnyDepth && !workspace.settings.has_deadline) depth = kDeepestSearch;
    GateAnswer answer = search_up_to(depth, question, workspace.budget, memories_in(question));
    const bool is_open =
        is_lasting && question.source.depth == kAnyDepth && std::holds_alternative<CheckedUpTo>(answer);
    return is_open ? GaveUp{} : answer;
  }

  /// The probes are those of each copy in turn.
  std::vector<gates::Memory> memories_in(const GateQuestion& question) const {
    if (task_.memories == nullptr) return {};
    std::vector<gates::Memory> memories;
    auto probe = question.probes().begin();
    const std::size_t traces = task_.problem->models.size();
    for (std::size_t trace = 0; trace < traces; ++trace) {
      for (std::size_t index = 0; index < task_.memories->size(); ++index) {
        const PortedMemory& memory = (*task_.memories)[index];
        memories.push_back({memory.ports, index * traces + memory.starts_like[trace], memory.initial});
        for (gates::Literal* const signal : memories.back().ports.signals()) *signal = *probe++;
      }
    }
    return memories;
  }

  const Task& task_;
};

class BoundedEngine final : public Engine {
 public:
  std::string name() const override { return "bounded"; }

  Fit fit(const Task& task, const Facts& facts) const override {
    if (task.alternates() && task.wants_prefix) return {Fit::None};
    if (task.alternates()) {
      const Fit::Prospect prospect = has_eventuality(task.property()) ? Fit::Fair : Fit::Poor;
      return unfit_for_duel(task, facts).value_or(Fit{.prospect = prospect, .only_refutes = true});
    }
    if (std::optional<Fit> unfit = unfit_for_reachability(task)) return *unfit;
    return {.prospect = Fit::Fair, .only_refutes = true};
  }

  std::vector<Rewrite> rewrites(const Task& task, Exprs& /*exprs*/) const override {
    if (task.alternates()) return {Rewrite::Cone};
    return {Rewrite::MemoryPorts, Rewrite::Cone, Rewrite::Sharing};
  }

  Evidence run(const Task& task, const Facts& facts, Workspace& workspace) const override {
    if (task.alternates()) return {guess_outer_traces(task, facts, workspace)};
    workspace.method = "bounded model checking";
    BoundedSolver solver(workspace, task);
    return {answer_by_reachability(task, facts, workspace, solver)};
  }
};

}  // namespace

const Engine& bounded_engine() {
  static const BoundedEngine kEngine;
  return kEngine;
}

}  // namespace hypersafe::engines
