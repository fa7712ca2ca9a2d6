#include "engines/common/abc_calls.hpp"

#include <fmt/core.h>

#include "gates/abc.hpp"
#include "gates/induction.hpp"

namespace hypersafe::engines {
namespace {

using gates::Abc;
using gates::AbcAnswer;

AbcAnswer ask(const gates::Aig& aig, const Budget& budget, const std::function<AbcAnswer(const Abc&)>& question) {
  try {
    return question(Abc(aig, budget));
  } catch (const Error& error) {
    return {.failure = fmt::format("ABC could not be asked: {}.", error.what())};
  }
}

GaveUp failure_in(const AbcAnswer& answer) {
  return {Reason::Failed, answer.failure.empty() ? "ABC stopped before it had an answer." : answer.failure};
}

}  // namespace

bool has_abc() {
  static const bool kIsInstalled = gates::find_abc().has_value();
  return kIsInstalled;
}

GateAnswer complete_with_abc(Proof proof, const gates::MergedCircuit& merged, const Budget& budget) {
  AbcAnswer answer = ask(merged.aig, budget, [](const Abc& abc) { return abc.prove(); });
  if (answer.kind == AbcAnswer::Kind::Reachable) return gates::Run{answer.positions, std::move(answer.input_bits)};
  if (answer.kind != AbcAnswer::Kind::Unreachable) return failure_in(answer);
  gates::Invariant& invariant = proof.invariant;
  for (const AbcAnswer::Cube& cube : answer.unreachable) {
    gates::Literal is_met = gates::kOne;
    for (const auto& [latch, value] : cube) {
      const gates::Literal has_value = gates::Aig::input(merged.origins.at(latch)) ^ (value ? 0 : 1);
      is_met = is_met == gates::kOne ? has_value : invariant.logic.both(is_met, has_value);
    }
    invariant.lemmas.push_back(is_met ^ 1);
  }
  return proof;
}

GateAnswer search_with_abc(Depth depth, const GateQuestion& question, const Budget& budget) {
  AbcAnswer answer = ask(question.aig, budget,
                         [&](const Abc& abc) { return depth == kAnyDepth ? abc.search_briefly() : abc.search(depth); });
  if (answer.positions != 0)
    question.note_checked(answer.kind == AbcAnswer::Kind::Reachable ? answer.positions - 1 : answer.positions);
  switch (answer.kind) {
    case AbcAnswer::Kind::Reachable: return gates::Run{answer.positions, std::move(answer.input_bits), true};
    // It has no invariant to show for that.
    case AbcAnswer::Kind::Unreachable:
      if (depth != kAnyDepth) question.note_checked(depth);
      return CheckedUpTo{depth == kAnyDepth ? 0 : depth};
    case AbcAnswer::Kind::Undecided:
      if (depth == kAnyDepth || answer.positions >= depth) return CheckedUpTo{std::min(answer.positions, depth)};
      return failure_in(answer);
    default: return failure_in(answer);
  }
}

// ABC's own ways to merge latches leave no invariant that could be rechecked.
GateAnswer prove_with_abc(const gates::Aig& aig, const Budget& budget) {
  constexpr double kSimulatedSteps = 256;
  const gates::Transition transition(aig);
  gates::Walk walk(aig);
  gates::Guesses guesses(aig.latches.size());
  gates::simulate(walk, aig, kSimulatedSteps * static_cast<double>(aig.signals()), budget,
                  [&](std::span<const gates::Lanes> state, gates::Lanes runs) { guesses.observe(state, runs); });
  gates::keep_inductive(guesses, transition, walk, budget);
  const gates::Invariant& proven = guesses.invariant();
  return complete_with_abc({proven}, gates::merge_latches(transition, proven, proven), budget);
}

GateAnswer AbcSolver::decide(const GateQuestion& question) {
  const Depth depth = question.source.depth;
  // Bounded checking finds shallow runs far sooner than a search for a proof does. In company, another engine does it.
  if (depth == kAnyDepth && !workspace.settings.is_alone) return prove_with_abc(question.aig, workspace.budget);
  const GateAnswer answer = search_with_abc(depth, question, workspace.budget);
  return depth == kAnyDepth && std::holds_alternative<CheckedUpTo>(answer)
             ? prove_with_abc(question.aig, workspace.budget)
             : answer;
}

}  // namespace hypersafe::engines
