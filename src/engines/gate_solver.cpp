#include "engines/gate_solver.hpp"

#include "gates/bounded_search.hpp"
#include "gates/recheck.hpp"
#include "symbolic/translation_check.hpp"

namespace hypersafe::engines {
namespace {

/// For making a run shorter in passing.
constexpr std::size_t kBriefConflicts = 10'000;
constexpr std::size_t kBriefSignals = 4'000'000;

std::vector<gates::Register> registers_of(const Reachability& question, const symbolic::ModelCircuit& circuit) {
  std::vector<gates::Register> registers;
  for (const symbolic::TwinSignal& signal : question.twins) {
    gates::Register& own = registers.emplace_back(gates::Register{signal.name});
    for (const auto& [first, second] : signal.variables) {
      for (unsigned bit = 0; bit < question.model.variables[first].domain.bits(); ++bit) {
        own.latches.push_back(circuit.wiring(first).latch + bit);
        own.twins.push_back(circuit.wiring(second).latch + bit);
      }
    }
  }
  return registers;
}

}  // namespace

Outcome GateSolver::solve(const Reachability& question) {
  symbolic::Netlist netlist(workspace.context.exprs);
  const symbolic::ModelCircuit circuit(netlist, question.model, question.target);
  const GateQuestion as_gates{question, netlist.to_aig(circuit.bad(), circuit.probes()),
                              registers_of(question, circuit)};
  symbolic::check_translation(workspace.context, circuit, as_gates.aig, workspace.budget);

  GateAnswer answer = decide(as_gates);
  if (Proof* const proof = std::get_if<Proof>(&answer)) {
    if (const std::optional<std::string> flaw = gates::flaw_of(proof->invariant, as_gates.aig, workspace.budget))
      throw std::logic_error("an invariant fails its recheck: " + *flaw);
    for (const gates::Register& signal : as_gates.registers) {
      if (proof->invariant.equates(signal)) proof->equal.push_back(signal.name);
    }
    return Proved{std::make_shared<Proof>(std::move(*proof))};
  }
  if (gates::Run* const run = std::get_if<gates::Run>(&answer)) {
    if (!run->is_shortest && question.length != Reachability::Length::Any) shorten(as_gates, *run);
    return Found{Witness{.traces = {circuit.run_of(workspace.context, run->bits, run->positions)}}, run->is_shortest};
  }
  if (const CheckedUpTo* const checked = std::get_if<CheckedUpTo>(&answer)) return *checked;
  return std::get<GaveUp>(answer);
}

void GateSolver::shorten(const GateQuestion& question, gates::Run& run) const {
  const bool is_brief = question.source.length != Reachability::Length::Shortest;
  gates::BoundedSearch search(question.aig, workspace.budget);
  while (search.checked() + 1 < run.positions) {
    if (is_brief && (search.conflicts() >= kBriefConflicts || search.signals() >= kBriefSignals)) return;
    const auto answer =
        search.advance(is_brief ? std::optional<int>(kBriefConflicts - search.conflicts()) : std::nullopt);
    if (answer == gates::Solver::Answer::Undecided) return;
    if (answer == gates::Solver::Answer::Yes) run = search.run();
    question.note_checked(search.checked());
  }
  run.is_shortest = true;
}

}  // namespace hypersafe::engines
