#include "check/joint_proof.hpp"

#include <fmt/core.h>

#include "base/collections.hpp"
#include "check/composed_circuit.hpp"
#include "gates/joint_induction.hpp"
#include "gates/recheck.hpp"
#include "symbolic/translation_check.hpp"
#include "transform/rewritten.hpp"

namespace hypersafe::check {
namespace {

constexpr std::array<std::size_t, 5> kInductionSteps{1, 2, 3, 5, 8};
constexpr std::size_t kMostSignalsOfInduction = 5'000'000;

/// Adds a counter, and gives whether so many steps have passed.
ExprId add_wait(Exprs& exprs, Model& model, std::size_t steps) {
  if (steps == 0) return kTrue;
  const auto last = static_cast<Value>(steps);
  const VarId id = model.declare(exprs, {.name = "$waited", .type = kInteger, .domain = Domain(Interval{0, last})});
  const ExprId now = model.variables[id].now;
  const ExprId is_early = exprs.less(now, exprs.constant(last));
  model.initial.assignments.push_back({id, {Choice::of(kFalse)}, {}});
  model.next.assignments.push_back({id, {Choice::of(exprs.ite(is_early, exprs.make(Op::Add, now, kTrue), now))}, {}});
  return exprs.negate(is_early);
}

/// The circuit of the host, with a probe for each member that is set where that fails.
gates::Aig circuit_of(Session& session, const Problem& host, const Family& family, const Budget& budget) {
  Exprs& exprs = session.context.exprs;
  const Exprs::Watch watch(exprs, budget);
  const Facts facts(exprs, host, session.facts);
  Task task = witness_task(host, Stuttering::None);
  const Sharing sharing = transform::sharing_of(exprs, task, facts);
  task.sharing = &sharing;
  const symbolic::Composition composition(exprs, task, facts, {symbolic::Aim::Prefix}, {});
  symbolic::check_translation(session.context, composition, budget);

  Model model = composition.model();
  const ExprId is_observed = add_wait(exprs, model, family.first_step);
  FaultAnalysis faults(exprs);
  Binding binding;
  for (const Family::Member& member : family.members) {
    const ExprId holds = binding.bind(exprs, faults.split(member.invariant).value,
                                      [&](const Expr& leaf) { return composition.copies()[leaf.trace()].leaf(leaf); });
    model.probes.push_back(exprs.both(is_observed, exprs.negate(holds)));
  }
  symbolic::Netlist netlist(exprs);
  const symbolic::ModelCircuit circuit(netlist, model, composition.target());
  std::vector<ExprId> failures = to_vector(std::span(circuit.probes()).last(family.members.size()));
  for (std::size_t i = 0; i < failures.size(); ++i) {
    const bool needs_no_step = is_invariant_of_states(exprs, family.members[i].problem->property);
    failures[i] = exprs.both(failures[i], needs_no_step ? circuit.is_reached() : circuit.moves_on());
  }
  symbolic::check_translation(session.context, circuit, netlist.to_aig(circuit.bad(), circuit.probes()), budget);
  gates::Aig aig = netlist.to_aig(circuit.bad(), failures);
  aig.names = netlist.distinct_names();
  return aig;
}

/// Makes the bad states that the induction excludes those of the circuit, and gives their indices.
std::vector<std::size_t> induce(gates::Aig& circuit, std::span<const gates::Literal> bad, std::size_t steps,
                                const Budget& budget) {
  if (circuit.signals() * steps > kMostSignalsOfInduction) return {};
  std::vector<std::size_t> excluded = gates::exclude_together(circuit, bad, steps, budget);
  circuit.bad = gates::kZero;
  for (const std::size_t index : excluded) circuit.bad = circuit.either(circuit.bad, bad[index]);
  if (const std::optional<std::string> flaw =
          excluded.empty() ? std::nullopt : gates::flaw_of_induction(steps, circuit, budget))
    throw std::logic_error("an induction fails its recheck: " + *flaw);
  return excluded;
}

}  // namespace

void prove_together(Session& session, const Family& family, const std::set<const Problem*>& lemmas,
                    const Budget& budget) {
  gates::Aig circuit = circuit_of(session, family.host, family, budget);
  for (const std::size_t steps : kInductionSteps) {
    std::vector<const Problem*> open;
    std::vector<gates::Literal> bad;
    circuit.constraint = gates::kOne;
    for (std::size_t i = 0; i < family.members.size(); ++i) {
      const Problem* const problem = family.members[i].problem;
      if (lemmas.contains(problem) || session.joint_proofs.contains(problem)) {
        circuit.constraint = circuit.both(circuit.constraint, circuit.probes[i] ^ 1);
      } else {
        open.push_back(problem);
        bad.push_back(circuit.probes[i]);
      }
    }
    const std::vector<std::size_t> proved = induce(circuit, bad, family.first_step + steps, budget);
    const std::size_t others = family.members.size() - open.size() + proved.size() - 1;
    for (const std::size_t index : proved) {
      session.joint_proofs[open[index]] = fmt::format(
          "{}-induction{}", family.first_step + steps,
          others == 0 ? "" : fmt::format(", together with {} other propert{}", others, others == 1 ? "y" : "ies"));
    }
  }
}

std::optional<gates::Aig> joint_certificate(Session& session, const Family& family, const Problem& member) {
  gates::Aig circuit = circuit_of(session, member, family, session.budget);
  std::vector<gates::Literal> bad = circuit.probes;
  bad.push_back(circuit.bad);
  for (const std::size_t steps : kInductionSteps) {
    if (!contains(induce(circuit, bad, family.first_step + steps, session.budget), bad.size() - 1)) continue;
    gates::Aig witness = gates::with_history(circuit, family.first_step + steps);
    const bool fits = gates::map_onto(witness, composed_circuit(session.context, member), session.budget);
    return fits ? std::optional(std::move(witness)) : std::nullopt;
  }
  return {};
}

}  // namespace hypersafe::check
