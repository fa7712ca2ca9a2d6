#include "check/certificate.hpp"

#include <fmt/core.h>

#include "check/composed_circuit.hpp"
#include "engines/explicit/state_set.hpp"
#include "engines/relational/engine.hpp"
#include "gates/recheck.hpp"
#include "gates/witness_circuit.hpp"

namespace hypersafe::check {
namespace {

constexpr std::size_t kMostListedStates = 100'000;
constexpr double kSecondsForEasyProof = 2;

/// Finds an invariant for one part of the composed circuit, whichever engine has decided the property.
class InvariantSearch {
 public:
  InvariantSearch(Session& session, const symbolic::Composition& part)
      : session_(session),
        part_(part),
        workers_(session.threads),
        netlist_(session.context.exprs),
        circuit_(netlist_, part.model(), part.target()),
        aig_(netlist_.to_aig(circuit_.bad())) {}

  gates::Invariant run(const engines::Proof* known) {
    if (aig_.bad == gates::kZero) return gates::Invariant::of_all_states(aig_.latches.size());
    if (known != nullptr && !gates::flaw_of(known->invariant, aig_, session_.budget)) return known->invariant;
    // A proof makes a far smaller certificate than a list of states.
    attempt(kSecondsForEasyProof, &InvariantSearch::prove);
    // The clock decides only which certificate is written. The listing is counted, and the last search is finished.
    if (!invariant_) attempt(Budget::kNoLimit, &InvariantSearch::list_states);
    if (!invariant_) attempt(Budget::kNoLimit, &InvariantSearch::prove);
    if (!invariant_) {
      throw Error(fmt::format("the product has more than the limit of {} states to list, and no proof was found. {}",
                              kMostListedStates, obstacle_));
    }
    return std::move(*invariant_);
  }

 private:
  void attempt(double seconds, void (InvariantSearch::*way)(engines::Workspace&)) {
    session_.budget.attempt(seconds, [&](const Budget& budget) {
      const Exprs::Watch watch(session_.context.exprs, budget);
      engines::Workspace workspace{session_.context, workers_, budget, session_.settings};
      (this->*way)(workspace);
    });
    session_.budget.check();
  }

  void prove(engines::Workspace& workspace) {
    const engines::Outcome outcome =
        engines::relational_solver(workspace)->solve({.model = part_.model(),
                                                      .target = part_.target(),
                                                      .length = engines::Reachability::Length::Any,
                                                      .twins = part_.twins()});
    if (const auto* const proved = std::get_if<engines::Proved>(&outcome)) invariant_ = proved->proof->invariant;
    if (const auto* const gave_up = std::get_if<engines::GaveUp>(&outcome)) obstacle_ = gave_up->why;
    if (std::holds_alternative<engines::Found>(outcome))
      throw Error(
          "an atom of the spec can fault, and the composed circuit takes that for bad though it does not matter");
  }

  void list_states(engines::Workspace& workspace) {
    // The state that is saved for a loop squares the number of states, and is not needed if no prefix completes.
    std::vector<std::optional<VarId>> focuses{part_.completion()};
    if (focuses[0]) focuses.emplace_back();
    for (const std::optional<VarId>& focus : focuses) {
      std::optional<gates::Invariant> states =
          engines::reachable_states_of(circuit_, aig_.latches.size(), kMostListedStates, workspace, focus);
      if (!states) return;
      if (gates::flaw_of(*states, aig_, session_.budget)) continue;
      invariant_ = std::move(states);
      return;
    }
  }

  Session& session_;
  const symbolic::Composition& part_;
  Workers workers_;
  symbolic::Netlist netlist_;
  symbolic::ModelCircuit circuit_;
  gates::Aig aig_;
  std::optional<gates::Invariant> invariant_;
  std::string obstacle_;
};

}  // namespace

gates::Aig certificate_for(Session& session, const Problem& problem, const engines::Proof* proof) {
  const Exprs::Watch watch(session.context.exprs, session.budget);
  std::vector<gates::ProvedPart> parts;
  gates::Aig circuit =
      composed_circuit(session.context, problem, [&](const symbolic::Composition& part, std::size_t first_latch) {
        parts.push_back({InvariantSearch(session, part).run(proof), first_latch});
      });
  return gates::witness_circuit(std::move(circuit), parts);
}

}  // namespace hypersafe::check
