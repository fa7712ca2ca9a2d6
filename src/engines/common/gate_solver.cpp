#include "engines/common/gate_solver.hpp"

#include "engines/common/abc_calls.hpp"
#include "gates/bounded_search.hpp"
#include "gates/recheck.hpp"
#include "gates/tidying.hpp"
#include "symbolic/translation_check.hpp"

namespace hypersafe::engines {
namespace {

/// For making a run shorter in passing.
constexpr double kBriefSeconds = 2;

std::vector<gates::Register> registers_of(const Reachability& question, const symbolic::ModelCircuit& circuit) {
  std::vector<gates::Register> registers;
  for (const symbolic::TwinSignal& signal : question.twins) {
    gates::Register own{signal.name};
    for (const auto& [first, second] : signal.variables) {
      const Variable& variable = question.model.variables[first];
      for (unsigned bit = 0; !variable.is_input() && bit < variable.domain.bits(); ++bit) {
        own.latches.push_back(circuit.wiring(first).latch + bit);
        own.twins.push_back(circuit.wiring(second).latch + bit);
      }
    }
    if (!own.latches.empty()) registers.push_back(std::move(own));
  }
  return registers;
}

std::vector<gates::TwinInputs> twin_inputs_of(const Reachability& question, const symbolic::ModelCircuit& circuit) {
  using Wiring = symbolic::ModelCircuit::Wiring;
  std::vector<gates::TwinInputs> pairs;
  for (const symbolic::TwinSignal& signal : question.twins) {
    for (const auto& [first, second] : signal.variables) {
      for (const auto use : {&Wiring::start, &Wiring::chosen}) {
        const std::optional<std::size_t> a = circuit.wiring(first).*use;
        const std::optional<std::size_t> b = circuit.wiring(second).*use;
        for (unsigned bit = 0; a && b && bit < question.model.variables[first].domain.bits(); ++bit)
          pairs.push_back({*a + bit, *b + bit});
      }
    }
  }
  return pairs;
}

}  // namespace

Outcome GateSolver::solve(const Reachability& question) {
  if (question.target.in_state == kFalse && question.target.in_step == kFalse && question.depth == kAnyDepth &&
      is_complete()) {
    workspace.method = "structure: no wire leads from what may differ to what is compared";
    return Proved{std::make_shared<Proof>()};
  }
  symbolic::Netlist netlist(workspace.context.exprs);
  const symbolic::ModelCircuit circuit(netlist, question.model, question.target);
  const GateQuestion as_gates{question, netlist.to_aig(circuit.bad(), circuit.probes()),
                              registers_of(question, circuit)};
  symbolic::check_translation(workspace.context, circuit, as_gates.aig, workspace.budget);
  GateAnswer answer = decide(as_gates);
  if (Proof* const proof = std::get_if<Proof>(&answer)) {
    recheck(*proof, as_gates.aig, workspace.budget);
    for (const gates::Register& signal : as_gates.registers) {
      if (proof->invariant.equates(signal)) proof->equal.push_back(signal.name);
    }
    return Proved{std::make_shared<Proof>(std::move(*proof))};
  }
  if (gates::Run* const run = std::get_if<gates::Run>(&answer)) {
    const bool is_shown = question.length != Reachability::Length::Any;
    const bool shortens = workspace.settings.shortens || question.length == Reachability::Length::Shortest;
    if (is_shown && shortens && !run->is_shortest) shorten(as_gates, *run);
    // What a solver has made of the probes is not in the gates.
    if (is_shown && question.model.probes.empty())
      gates::tidy(*run, as_gates.aig, twin_inputs_of(question, circuit), workspace.budget);
    return Found{Witness{.traces = {circuit.run_of(workspace.context, run->bits, run->positions)}}, run->is_shortest};
  }
  if (const CheckedUpTo* const checked = std::get_if<CheckedUpTo>(&answer)) return *checked;
  return std::get<GaveUp>(answer);
}

void GateSolver::shorten(const GateQuestion& question, gates::Run& run) const {
  const Depth shorter = run.positions - 1;
  const auto search = [&](const Budget& budget) {
    // In company the bounded engine is at this already, and ABC's solver is faster on some circuits.
    const bool asks_abc = has_abc() && !workspace.settings.is_alone;
    GateAnswer answer = asks_abc && shorter != 0 ? search_with_abc(shorter, question, budget) : GaveUp{};
    if (std::holds_alternative<GaveUp>(answer)) answer = search_up_to(shorter, question, budget);
    if (gates::Run* const shortest = std::get_if<gates::Run>(&answer)) run = std::move(*shortest);
    if (const CheckedUpTo* const checked = std::get_if<CheckedUpTo>(&answer))
      run.is_shortest = checked->depth == shorter;
  };
  if (question.source.length == Reachability::Length::Shortest) return search(workspace.budget);
  workspace.budget.attempt(kBriefSeconds, search);
}

void recheck(const Proof& proof, const gates::Aig& circuit, const Budget& budget) {
  if (const std::optional<std::string> flaw = gates::flaw_of(proof.invariant, circuit, budget))
    throw std::logic_error("an invariant fails its recheck: " + *flaw);
}

GateAnswer search_up_to(Depth depth, const GateQuestion& question, const Budget& budget,
                        std::span<const gates::Memory> memories) {
  gates::BoundedSearch search(question.aig, budget, memories);
  while (search.checked() < depth && search.signals() < kMostUnrolledSignals) {
    if (std::optional<gates::Run> run = search.advance()) return *run;
    question.note_checked(search.checked());
  }
  return CheckedUpTo{search.checked()};
}

}  // namespace hypersafe::engines
