#include "gates/induction.hpp"

#include "gates/solver.hpp"

namespace hypersafe::gates {
namespace {

constexpr std::size_t kGuessesPerQuestion = 128;
constexpr int kConflictsPerQuestion = 2000;
/// The loss of one equality may cost the whole proof, so a single guess gets more, until one has been too hard.
constexpr int kConflictsForHardGuess = 50'000;
constexpr int kConflictsForBadStates = 50'000;
constexpr std::size_t kStepsPastRefutation = 4;

/// One step from any state that meets the guesses, or from the start. Merged latches are one leaf.
struct AssumedStep {
  AssumedStep(const Invariant& assumed, bool is_start, const Transition& transition, const Budget& budget)
      : solver(graph, budget), inputs(graph.leaves(transition.aig().inputs)) {
    Image latches;
    for (std::size_t i = 0; i < assumed.merges.size(); ++i) {
      const bool is_own = assumed.merges[i] == Aig::input(i);
      state.push_back(is_start ? kZero : is_own ? graph.leaf() : latches(assumed.merges[i]));
      latches.by_signal.push_back(state.back());
    }
    const Image logic = graph.add(assumed.logic, state);
    for (const Literal lemma : assumed.lemmas) solver.require(is_start ? kOne : logic(lemma));
    step = transition.add_to(graph, inputs, state);
  }

  Graph graph;
  Solver solver;
  std::vector<Literal> inputs;
  std::vector<Literal> state;
  Transition::Step step;
};

/// Invariant: each state that refutes a guess follows from one that met all guesses of its time. It therefore meets
/// every inductive subset of them, and no guess of such a subset is ever dropped for it.
class Induction {
 public:
  Induction(Guesses& guesses, const Transition& transition, Walk& walk, const Budget& budget)
      : guesses_(guesses), transition_(transition), walk_(walk), budget_(budget) {}

  void run(bool is_start) {
    is_start_ = is_start;
    std::vector<std::size_t> open;
    const Invariant& left = guesses_.invariant();
    for (std::size_t guess = kFirstModelLatch; guess < left.merges.size() + left.lemmas.size(); ++guess) {
      const bool is_merge = guess < left.merges.size();
      if (is_merge ? left.merges[guess] != Aig::input(guess) : left.lemmas[guess - left.merges.size()] != kOne)
        open.push_back(guess);
    }
    assume_guesses();
    // It goes round the guesses, and stays with a group while that shrinks: a counter loses one bit at a time.
    const std::size_t groups = (open.size() + kGuessesPerQuestion - 1) / kGuessesPerQuestion;
    for (std::size_t group = 0, passed = 0; passed < groups;) {
      const std::span<const std::size_t> rest = std::span(open).subspan(group * kGuessesPerQuestion);
      if (weed(rest.first(std::min(rest.size(), kGuessesPerQuestion))) && !is_start) {
        assume_guesses();
        passed = 0;
      } else {
        group = (group + 1) % groups;
        ++passed;
      }
    }
  }

 private:
  void assume_guesses() {
    assumed_.emplace(guesses_.invariant(), is_start_, transition_, budget_);
    assumed_->solver.require(assumed_->step.is_move);
    after_ = assumed_->graph.add(guesses_.invariant().logic, assumed_->step.next);
  }

  Literal breaks_any(std::span<const std::size_t> group) {
    const Invariant& left = guesses_.invariant();
    Graph& graph = assumed_.value().graph;
    Literal any = kZero;
    for (const std::size_t guess : group) {
      const Literal breaks = guess < left.merges.size()
                                 ? graph.differ(after_(Aig::input(guess)), after_(left.merges[guess]))
                                 : after_(left.lemmas[guess - left.merges.size()]) ^ 1;
      any = graph.either(any, breaks);
    }
    return any;
  }

  /// Whether any guess was dropped.
  bool weed(std::span<const std::size_t> group) {
    for (bool has_dropped = false;; has_dropped = true) {
      const bool insists = group.size() == 1 && !has_met_hard_guess_;
      const Solver::Answer answer =
          assumed_.value().solver.solve(breaks_any(group), insists ? kConflictsForHardGuess : kConflictsPerQuestion);
      if (answer == Solver::Answer::No) return has_dropped;
      if (answer == Solver::Answer::Yes) {
        walk_from_solution();
      } else if (group.size() == 1) {
        has_met_hard_guess_ = true;
        guesses_.drop(group[0]);
      } else {
        has_dropped |= weed(group.first(group.size() / 2));
        return weed(group.subspan(group.size() / 2)) || has_dropped;
      }
    }
  }

  /// Run 0 takes the solver's step. The others take steps like it, which refute many more guesses at little cost.
  void walk_from_solution() {
    constexpr Lanes kKeepState = 0xffff;
    constexpr Lanes kKeepInputs = 0xffff'ffff'0000'0001;
    AssumedStep& assumed = assumed_.value();
    RandomLanes& random = walk_.random();
    std::vector<Lanes> leaves(assumed.inputs.size() + assumed.state.size() + 1);
    for (Literal leaf = 2; leaf / 2 < leaves.size() && leaf / 2 < assumed.graph.signals(); leaf += 2) {
      if (assumed.graph.is_gate(leaf)) break;
      const std::optional<bool> value = assumed.solver.value(leaf);
      const Lanes strays = leaf / 2 <= assumed.inputs.size() ? 0 : random.eighth() & ~kKeepState;
      leaves[leaf / 2] = !value ? random.half() : *value ? ~strays : strays;
    }
    std::vector<Lanes> state;
    state.reserve(assumed.state.size());
    for (const Literal latch : assumed.state) state.push_back(lanes_of(leaves, latch));
    walk_.start(state, is_start_ ? kAllLanes : guesses_.meet_lemmas(state));
    walk_.step(std::span(leaves).subspan(1, assumed.inputs.size()), kKeepInputs);
    if ((walk_.alive() & 1) == 0) throw std::logic_error("a solver's step is no move of the circuit");
    guesses_.refute(walk_.state(), walk_.alive());
    for (std::size_t step = 0; step < kStepsPastRefutation; ++step) {
      walk_.step();
      guesses_.refute(walk_.state(), walk_.alive());
    }
  }

  Guesses& guesses_;
  const Transition& transition_;
  Walk& walk_;
  const Budget& budget_;
  bool is_start_ = false;
  bool has_met_hard_guess_ = false;
  std::optional<AssumedStep> assumed_;
  /// The guesses' logic on the state after the step.
  Image after_;
};

}  // namespace

void keep_inductive(Guesses& guesses, const Transition& transition, Walk& walk, const Budget& budget) {
  Induction induction(guesses, transition, walk, budget);
  for (const bool is_start : {true, false}) induction.run(is_start);
}

bool excludes_bad_states(const Invariant& invariant, const Transition& transition, const Budget& budget) {
  const auto excludes = [&](bool is_start) {
    AssumedStep assumed(invariant, is_start, transition, budget);
    return assumed.solver.solve(assumed.step.bad, kConflictsForBadStates) == Solver::Answer::No;
  };
  return excludes(false) && excludes(true);
}

}  // namespace hypersafe::gates
