#include "engines/relational/engine.hpp"

#include "engines/common/abc_calls.hpp"
#include "gates/implications.hpp"
#include "gates/induction.hpp"

namespace hypersafe::engines {
namespace {

/// In evaluations of a gate, of which a core does about a billion a second.
constexpr double kFirstSimulation = 1e7;
constexpr double kBriefSimulation = 2e7;
constexpr double kLongSimulation = 1e8;
constexpr std::size_t kNarrowestData = 9;

/// Tries ever dearer ways to a proof, and random runs before each:
///
/// 1. The latches that random runs show to be constant or equal, as far as that is inductive.
/// 2. The same, together with equalities and values that hold under a condition.
/// 3. ABC, on a circuit in which the registers that have never differed exist once. It must also prove that they never
///    do, which mostly takes facts about one copy only. A run on which one does is a likely start for a leak. Wide
///    registers that do differ are at first left open, since a proof seldom needs to know what data they hold.
class RelationalSearch {
 public:
  RelationalSearch(const GateQuestion& question, Workspace& workspace)
      : question_(question),
        workspace_(workspace),
        budget_(workspace.budget),
        transition_(question.aig),
        walk_(question.aig),
        sampled_(question.aig.latches.size()) {}

  GateAnswer run() {
    if (std::optional<gates::Run> run = simulate(kFirstSimulation)) return *run;
    if (std::optional<Proof> proof = prove_by_induction()) return *proof;
    if (std::optional<gates::Run> run = simulate(kLongSimulation)) return *run;
    gates::guess_implications(sampled_, transition_, question_.registers, samples_);
    if (std::optional<gates::Run> run = simulate(kBriefSimulation)) return *run;
    if (std::optional<Proof> proof = prove_by_induction()) return *proof;
    if (!has_abc()) return GaveUp{Reason::TooWide, kAbcIsMissing};
    return speculate();
  }

 private:
  std::optional<gates::Run> simulate(double effort, const gates::Run& lead = {}) {
    workspace_.method = "random simulation";
    // A few runs show all that there is to see of a small circuit.
    effort *= std::min(1.0, static_cast<double>(question_.aig.signals()) / 2000);
    const auto observe = [&](std::span<const gates::Lanes> state, gates::Lanes runs) {
      sampled_.observe(state, runs);
      samples_.offer(state, runs);
    };
    return gates::simulate(walk_, question_.aig, effort, budget_, observe, lead);
  }

  std::optional<Proof> prove_by_induction() {
    workspace_.method = "induction over equalities between the runs";
    gates::Guesses inductive = sampled_;
    gates::keep_inductive(inductive, transition_, walk_, budget_);
    proven_ = {inductive.invariant()};
    std::vector<std::string>& equal = workspace_.stats.registers.equal;
    equal.clear();
    for (const gates::Register& signal : question_.registers) {
      if (proven_.invariant.equates(signal)) equal.push_back(signal.name);
    }
    workspace_.report_stats();
    for (const std::size_t index : inductive.conditionally_equal())
      proven_.conditionally_equal.push_back(question_.registers[index].name);
    return gates::excludes_bad_states(proven_.invariant, transition_, budget_) ? std::optional(proven_) : std::nullopt;
  }

  std::vector<gates::Register> registers_where(const std::function<bool(const gates::Register&)>& test) const {
    std::vector<gates::Register> registers;
    std::copy_if(question_.registers.begin(), question_.registers.end(), std::back_inserter(registers), test);
    return registers;
  }

  GateAnswer speculate() {
    const auto looks_equal = [&](const gates::Register& signal) { return sampled_.invariant().equates(signal); };
    const auto holds_data = [&](const gates::Register& signal) {
      return signal.latches.size() >= kNarrowestData && !looks_equal(signal);
    };
    const gates::Invariant& proven = proven_.invariant;
    for (bool frees_data = true;;) {
      workspace_.method = "ABC, with the registers merged that are equal in both runs";
      const std::vector<gates::Register> equal = registers_where(looks_equal);
      const std::vector<gates::Register> freed =
          frees_data ? registers_where(holds_data) : std::vector<gates::Register>();
      Proof guessed = proven_;
      guessed.invariant =
          gates::with_equal_copies(proven, gates::merge_latches(transition_, proven, proven, freed), equal);
      const gates::MergedCircuit merged = gates::merge_latches(transition_, proven, guessed.invariant, freed);
      GateAnswer answer = complete_with_abc(std::move(guessed), merged, budget_);
      const gates::Run* const run = std::get_if<gates::Run>(&answer);
      if (run == nullptr) return answer;
      gates::Run lead{run->positions};
      for (std::size_t position = 0; position < run->positions; ++position)
        lead.bits += run->bits.substr(position * merged.aig.inputs, question_.aig.inputs);
      if (std::optional<gates::Run> leak = simulate(kBriefSimulation, lead)) return *leak;
      if (registers_where(looks_equal).size() != equal.size()) continue;
      if (freed.empty()) return GaveUp{Reason::Failed, "ABC gave a run that shows nothing."};
      frees_data = false;
    }
  }

  const GateQuestion& question_;
  Workspace& workspace_;
  const Budget& budget_;
  gates::Transition transition_;
  gates::Walk walk_;
  /// No reachable state that was met refutes these.
  gates::Guesses sampled_;
  gates::Samples samples_;
  /// It is inductive, though it may hold bad states.
  Proof proven_;
};

class RelationalSolver final : public GateSolver {
 public:
  using GateSolver::GateSolver;

  bool is_complete() const override { return true; }

 private:
  GateAnswer decide(const GateQuestion& question) override {
    if (question.source.depth != kAnyDepth) {
      workspace.method = "bounded model checking";
      return search_up_to(question.source.depth, question, workspace.budget);
    }
    return RelationalSearch(question, workspace).run();
  }
};

class RelationalEngine final : public Engine {
 public:
  std::string name() const override { return "relational"; }

  Fit fit(const Task& task, const Facts& facts) const override {
    if (std::optional<Fit> unfit = unfit_for_reachability(task)) return *unfit;
    if (task.depth != kAnyDepth || !task.compares_copies()) return {Fit::Remote};
    return {.prospect = Fit::Fair, .goes_first = facts.are_secrets_out_of_reach};
  }

  std::vector<Rewrite> rewrites(const Task& /*task*/, Exprs& /*exprs*/) const override {
    return {Rewrite::Stronger, Rewrite::OpenMemories, Rewrite::Cone, Rewrite::Sharing};
  }

  Evidence run(const Task& task, const Facts& facts, Workspace& workspace) const override {
    RelationalSolver solver(workspace);
    return {answer_by_reachability(task, facts, workspace, solver)};
  }
};

}  // namespace

const Engine& relational_engine() {
  static const RelationalEngine kEngine;
  return kEngine;
}

std::unique_ptr<GateSolver> relational_solver(Workspace& workspace) {
  return std::make_unique<RelationalSolver>(workspace);
}

}  // namespace hypersafe::engines
