#include "symbolic/translation_check.hpp"

#include <stdexcept>

#include "base/collections.hpp"
#include "symbolic/random_runs.hpp"

namespace hypersafe::symbolic {
namespace {

void expect_agreement(bool agree, std::string_view translation, std::string_view subject) {
  if (agree) return;
  throw std::logic_error(std::string(translation) + " and the plain evaluator disagree on " + std::string(subject));
}

/// In the evaluator's view.
bool allows(const Model& model, const Relation& relation, const Valuation& chosen, Evaluator& evaluator) {
  const auto is_followed = [&](const Assignment& assignment) {
    const Offer offer = offer_of(assignment, model, evaluator);
    return !offer.faulted() && offer.contains(chosen[assignment.target]);
  };
  const auto holds = [&](ExprId constraint) { return evaluator(constraint).is(true); };
  return std::all_of(relation.assignments.begin(), relation.assignments.end(), is_followed) &&
         std::all_of(relation.constraints.begin(), relation.constraints.end(), holds);
}

class GateCheck {
 public:
  GateCheck(const Context& context, const ModelCircuit& circuit, const gates::Aig& aig)
      : circuit_(circuit), model_(circuit.model()), aig_(aig), evaluator_(context), probes_(model_.next.constraints) {
    append(probes_, model_.probes);
  }

  void compare(const Valuation& now, const Valuation& next, bool is_start) {
    std::vector<gates::Lanes> signals = leaves_for(now, next, is_start);
    aig_.evaluate(signals);
    const auto is_set = [&](gates::Literal literal) { return (gates::lanes_of(signals, literal) & 1) != 0; };
    const bool is_reached = !is_start || judge_initial(model_, now, evaluator_).allowed();
    const bool is_step = judge_step(model_, now, next, evaluator_).allowed();
    const bool is_bad =
        evaluator_(circuit_.target().in_state).is(true) || (is_step && evaluator_(circuit_.target().in_step).is(true));
    expect(is_set(aig_.bad) == (is_reached && is_bad), "the target");
    expect(is_set(aig_.latches[gates::kFailedLatch]) != (is_reached && is_step), "whether a move is allowed");
    for (std::size_t i = 0; i < aig_.probes.size(); ++i)
      expect(is_set(aig_.probes[i]) == evaluator_(probes_[i]).is(true), "a constraint");
    for (VarId id = 0; id < now.size(); ++id) {
      const Variable& variable = model_.variables[id];
      if (variable.is_input()) continue;
      const ModelCircuit::Wiring& wiring = circuit_.wiring(id);
      std::uint64_t stored = 0;
      for (unsigned i = 0; i < variable.domain.bits(); ++i)
        stored |= std::uint64_t{is_set(aig_.latches[wiring.latch + i])} << i;
      expect((stored ^ wiring.flipped) == variable.domain.code(next[id]), variable.name);
    }
  }

 private:
  static void expect(bool agree, std::string_view subject) { expect_agreement(agree, "the circuit", subject); }

  std::vector<gates::Lanes> leaves_for(const Valuation& now, const Valuation& next, bool is_start) const {
    std::vector<gates::Lanes> signals(aig_.signals());
    const std::span<gates::Lanes> leaves = std::span(signals).subspan(1);
    leaves[aig_.inputs + gates::kStartedLatch] = is_start ? 0 : 1;
    for (VarId id = 0; id < now.size(); ++id) {
      const Variable& variable = model_.variables[id];
      const ModelCircuit::Wiring& wiring = circuit_.wiring(id);
      const auto put = [&](std::size_t first, std::uint64_t code) {
        for (unsigned i = 0; i < variable.domain.bits(); ++i) leaves[first + i] = code >> i & 1;
      };
      if (wiring.chosen) put(*wiring.chosen, variable.domain.code((variable.is_input() ? now : next)[id]));
      if (wiring.start && is_start) put(*wiring.start, variable.domain.code(now[id]));
      if (!variable.is_input() && !is_start)
        put(aig_.inputs + wiring.latch, variable.domain.code(now[id]) ^ wiring.flipped);
    }
    return signals;
  }

  const ModelCircuit& circuit_;
  const Model& model_;
  const gates::Aig& aig_;
  Evaluator evaluator_;
  std::vector<ExprId> probes_;
};

}  // namespace

// Every variable that the composition adds stays 0, under which the copies move as their models do.
void check_translation(const Context& context, const Model& whole, const std::deque<ModelCopy>& copies,
                       const TranslatedLiterals& translated_literals, const Budget& budget) {
  const auto expect = [](bool agree, std::string_view subject) { expect_agreement(agree, "the composition", subject); };
  std::vector<ExprId> literals;
  for (const auto& [literal, translated] : translated_literals) literals.push_back(literal);
  std::deque<RandomRuns> runs;
  for (const ModelCopy& copy : copies) {
    runs.emplace_back(context, copy.source(), literals);
    // Copies of one model would otherwise always agree.
    for (std::size_t i = 1; i < runs.size(); ++i) runs.back().advance();
  }
  Evaluator plain(context);
  Evaluator composed(context);
  Valuation now = plainest_valuation(whole);
  Valuation next = now;
  for (std::size_t step = 0; step < runs[0].affordable_steps() / copies.size() + 1; ++step) {
    budget.check();
    std::vector<Frame> frames;
    for (std::size_t trace = 0; trace < copies.size(); ++trace) {
      RandomRuns& run = runs[trace];
      run.advance();
      for (VarId id = 0; id < run.now().size(); ++id) {
        now[copies[trace].variable(id)] = run.now()[id];
        next[copies[trace].variable(id)] = run.next()[id];
      }
    }
    // A shared input has the last copy's value, so the others may now make moves that their models refute.
    std::vector<std::array<Valuation, 2>> moves;
    moves.reserve(copies.size());
    for (const ModelCopy& copy : copies) {
      const auto& [from, to] = moves.emplace_back(std::array{copy.values_in(now), copy.values_in(next)});
      frames.push_back({&from, &to});
    }
    composed.look_at(now, next);
    for (std::size_t trace = 0; trace < copies.size(); ++trace) {
      const ModelCopy& copy = copies[trace];
      const bool is_start = judge_initial(copy.source(), moves[trace][0], plain).allowed();
      expect(is_start == allows(whole, copy.initial(), now, composed), "an initial state");
      const bool is_step = judge_step(copy.source(), moves[trace][0], moves[trace][1], plain).allowed();
      expect(is_step == allows(whole, copy.next(), next, composed), "a step");
    }
    plain.look_at(frames);
    for (const auto& [literal, translated] : translated_literals) {
      const Outcome outcome = plain(literal);
      expect(composed(translated.fault).is(outcome.faulted()), "whether an atom faults");
      expect(outcome.faulted() || composed(translated.value).is(outcome.is(true)), "an atom");
    }
  }
}

void check_translation(const Context& context, const ModelCircuit& circuit, const gates::Aig& aig,
                       const Budget& budget) {
  RandomRuns run(context, circuit.model(), std::array{circuit.target().in_state, circuit.target().in_step});
  GateCheck check(context, circuit, aig);
  for (std::size_t step = 0; step < run.affordable_steps(); ++step) {
    budget.check();
    run.advance();
    check.compare(run.now(), run.next(), run.is_at_start());
  }
}

void check_step(const Context& context, const ModelCircuit& circuit, const gates::Aig& aig, const Valuation& now,
                const Valuation& next) {
  GateCheck(context, circuit, aig).compare(now, next, false);
}

}  // namespace hypersafe::symbolic
