#include "engines/bounded/engine.hpp"

#include "base/collections.hpp"
#include "engines/bounded/alternation/search.hpp"
#include "engines/common/duels.hpp"
#include "engines/common/gate_solver.hpp"
#include "gates/bounded_search.hpp"
#include "gates/steering.hpp"

namespace hypersafe::engines {
namespace {

/// Where nothing else would end the search. A run that closes a loop costs far more per step.
constexpr Depth kDeepestSearch = 1000;
constexpr Depth kDeepestLoop = 64;
/// A unit of the bounded search's work is either of these.
constexpr int kConflictsPerUnit = 2000;
constexpr std::size_t kSignalsPerUnit = 300'000;
constexpr unsigned kSteeredRounds = 5;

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
    // A simulation cannot follow the ports of a memory.
    if (question.source.depth == kAnyDepth && !is_lasting && !question.registers.empty() && task_.memories == nullptr)
      return search_and_steer(depth, question);
    GateAnswer answer = search_up_to(depth, question, workspace.budget, memories_in(question));
    const bool is_open =
        is_lasting && question.source.depth == kAnyDepth && std::holds_alternative<CheckedUpTo>(answer);
    return is_open ? GaveUp{} : answer;
  }

  /// Once the bounded search gets dear, rounds of a steered search come in between. Work is counted, and not time.
  GateAnswer search_and_steer(Depth depth, const GateQuestion& question) const {
    std::vector<std::string>& reached = workspace.stats.registers.reached;
    gates::Steering steering(question.aig, question.registers, workspace.budget, [&](std::size_t index) {
      if (!contains(reached, question.registers[index].name)) reached.push_back(question.registers[index].name);
    });
    gates::BoundedSearch search(question.aig, workspace.budget);
    std::size_t undecided = 0;
    for (unsigned round = 0; search.checked() < depth && search.signals() < kMostUnrolledSignals;) {
      const Depth before = search.checked();
      if (std::optional<gates::Run> run = search.advance(kConflictsPerUnit)) return *run;
      undecided += search.checked() == before ? 1 : 0;
      question.note_checked(search.checked());
      if (round == kSteeredRounds || undecided + search.signals() / kSignalsPerUnit < std::size_t{2} << (2 * round))
        continue;
      workspace.report_depth({});
      const std::string method = std::exchange(workspace.method, "runs that a solver has steered");
      if (std::optional<gates::Run> run = steering.search(round++)) return *run;
      workspace.method = method;
    }
    return CheckedUpTo{search.checked()};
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
