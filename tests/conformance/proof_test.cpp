#include <fmt/core.h>
#include <gmock/gmock.h>

#include <set>

#include "check/certificate.hpp"
#include "check/composed_circuit.hpp"
#include "engines/common/gate_solver.hpp"
#include "engines/explicit/state_set.hpp"
#include "gates/induction.hpp"
#include "gates/recheck.hpp"
#include "gates/solver.hpp"
#include "support/loaded.hpp"
#include "support/random_problems.hpp"

// The parts of a symbolic proof, against a look at every state and input of small circuits.
namespace hypersafe::testing {
namespace {

using gates::Aig;
using gates::Lanes;
using gates::Literal;

constexpr std::size_t kInputs = 2;
constexpr std::size_t kLatches = 7;

/// It has the two latches that a model's circuit has, and pairs of others that often store the same.
Aig random_gates(RandomProblems& random) {
  Aig aig{.inputs = kInputs, .latches = std::vector<Literal>(kLatches)};
  const auto any = [&] { return static_cast<Literal>(random.below(2 * aig.signals())); };
  for (unsigned left = 4 + random.below(16); left > 0; --left) {
    const Literal first = any();
    aig.both(first, any());
  }
  for (std::size_t i = 0; i < kLatches; ++i) aig.latches[i] = i > 2 && random.one_in(3) ? aig.latches[i - 1] : any();
  const Literal is_move = aig.both(aig.latch(gates::kFailedLatch) ^ 1, random.one_in(2) ? gates::kOne : any());
  aig.latches[gates::kStartedLatch] = gates::kOne;
  aig.latches[gates::kFailedLatch] = is_move ^ 1;
  const Literal target = any();
  aig.bad = aig.both(is_move, aig.both(target, any()));
  return aig;
}

/// A state or an input is a number, with a bit for each latch or input.
struct NaiveStep {
  NaiveStep(const Aig& aig, unsigned state, unsigned input) : values(aig.signals()) {
    for (std::size_t i = 0; i < aig.inputs + aig.latches.size(); ++i)
      values[1 + i] = (state << aig.inputs | input) >> i & 1;
    aig.evaluate(values);
    for (std::size_t i = 0; i < aig.latches.size(); ++i) next |= (is_set(aig.latches[i]) ? 1U : 0U) << i;
  }

  bool is_set(Literal literal) const { return (gates::lanes_of(values, literal) & 1) != 0; }

  std::vector<Lanes> values;
  unsigned next = 0;
};

bool holds_in(const gates::Invariant& invariant, unsigned state) {
  if (state == 0 || (state & 2) != 0) return true;
  const NaiveStep logic(invariant.logic, 0, state);
  bool meets_all = (state & 1) != 0;
  for (std::size_t i = 0; i < invariant.merges.size(); ++i)
    meets_all &= logic.is_set(Aig::input(i)) == logic.is_set(invariant.merges[i]);
  for (const Literal lemma : invariant.lemmas) meets_all &= logic.is_set(lemma);
  return meets_all;
}

bool is_proof(const gates::Invariant& invariant, const Aig& aig) {
  for (unsigned state = 0; state < 1U << kLatches; ++state) {
    for (unsigned input = 0; input < 1U << kInputs && holds_in(invariant, state); ++input) {
      const NaiveStep step(aig, state, input);
      if (step.is_set(aig.bad) || !holds_in(invariant, step.next)) return false;
    }
  }
  return true;
}

gates::Invariant inductive_guesses(const Aig& aig) {
  const Budget budget;
  gates::Walk walk(aig);
  gates::Guesses guesses(aig.latches.size());
  walk.start(std::vector<Lanes>(aig.latches.size()));
  walk.step();
  guesses.observe(walk.state(), walk.alive());
  gates::keep_inductive(guesses, gates::Transition(aig), walk, budget);
  return guesses.invariant();
}

TEST(Proofs, AGraphKeepsTheMeaningOfItsGates) {
  for (unsigned seed = 0; seed < seeds(1000) && !HasFailure(); ++seed) {
    RandomProblems random(seed);
    Aig source{.inputs = 3};
    for (unsigned left = 40; left > 0; --left) {
      const Literal first = random.below(2 * source.signals());
      source.both(first, random.below(2 * source.signals()));
    }
    gates::Graph graph;
    const gates::Image image = graph.add(source, graph.leaves(3));
    Aig exported{.inputs = 3};
    gates::Image back{{0, 2, 4, 6}};
    graph.export_to(exported, image.by_signal, back);
    for (unsigned input = 0; input < 8; ++input) {
      const NaiveStep expected(source, 0, input);
      const NaiveStep found(exported, 0, input);
      for (Literal literal = 0; literal < 2 * source.signals(); literal += 2)
        ASSERT_EQ(found.is_set(back(image(literal))), expected.is_set(literal)) << seed;
    }
  }
}

TEST(Proofs, InductionKeepsTheLargestInductiveSetOfEqualities) {
  for (unsigned seed = 0; seed < seeds(500) && !HasFailure(); ++seed) {
    RandomProblems random(seed);
    Aig aig = random_gates(random);
    aig.bad = gates::kZero;
    // Each guess is two bits of a state, or the constant 1 as bit 0, and whether they differ.
    std::set<std::array<unsigned, 3>> left;
    for (unsigned a = 2; a < kLatches; ++a) {
      for (unsigned b = 0; b < a; ++b) left.insert({{a, b, 0}, {a, b, 1}});
    }
    const auto breaks = [](const std::array<unsigned, 3>& guess, unsigned state) {
      return ((state >> guess[0] ^ state >> guess[1]) & 1) != guess[2];
    };
    for (std::size_t before = 0; std::exchange(before, left.size()) != left.size();) {
      for (unsigned state = 0; state < 1U << kLatches; ++state) {
        const auto is_broken = [&](const auto& guess) { return breaks(guess, state); };
        if (state != 0 && ((state & 3) != 1 || std::any_of(left.begin(), left.end(), is_broken))) continue;
        for (unsigned input = 0; input < 1U << kInputs; ++input) {
          const unsigned next = NaiveStep(aig, state, input).next;
          std::erase_if(left, [&](const auto& guess) { return (next & 2) == 0 && breaks(guess, next); });
        }
      }
    }
    const gates::Invariant found = inductive_guesses(aig);
    EXPECT_TRUE(is_proof(found, aig)) << seed;
    // Where the start has no move, all guesses stay, and they contradict each other.
    if (left.contains({2, 0, 0}) && left.contains({2, 0, 1})) continue;
    for (const auto& [a, b, differ] : left) EXPECT_EQ(found.root_of(a), found.root_of(b) ^ differ) << seed;
  }
}

TEST(Proofs, TheRecheckAcceptsExactlyTheInductiveInvariants) {
  const Budget budget;
  std::array<unsigned, 2> met{};
  for (unsigned seed = 0; seed < seeds(2000) && !HasFailure(); ++seed) {
    RandomProblems random(seed);
    const Aig aig = random_gates(random);
    gates::Invariant invariant = inductive_guesses(aig);
    const unsigned latch = 2 + random.below(kLatches - 2);
    if (random.one_in(3)) invariant.merges[latch] = random.below(Aig::input(latch) + 1);
    if (random.one_in(3)) {
      const Literal first = random.below(Aig::input(kLatches));
      invariant.lemmas.push_back(invariant.logic.both(first, random.below(Aig::input(kLatches))) ^ 1);
    }
    const bool is_valid = is_proof(invariant, aig);
    EXPECT_EQ(!gates::flaw_of(invariant, aig, budget), is_valid) << seed;
    ++met[is_valid ? 1 : 0];
  }
  EXPECT_GT(std::min(met[0], met[1]), seeds(2000) / 10);
}

/// The relational engine with a deliberate fault: it trusts what random runs show, and skips the induction.
class CredulousSolver final : public engines::GateSolver {
 public:
  using GateSolver::GateSolver;
  bool is_complete() const override { return true; }

 private:
  engines::GateAnswer decide(const engines::GateQuestion& question) override {
    gates::Walk walk(question.aig);
    gates::Guesses guesses(question.aig.latches.size());
    gates::simulate(walk, question.aig, 1e6, workspace.budget,
                    [&](std::span<const Lanes> state, Lanes runs) { guesses.observe(state, runs); });
    return engines::Proof{guesses.invariant()};
  }
};

TEST(Proofs, TheRecheckCatchesAnEngineThatSkipsTheInduction) {
  const auto answer = [](const std::string& opens) {
    Loaded loaded(fmt::format("MODULE main IVAR code : unsigned word[32]; key : boolean; VAR out : boolean;\n"
                              "ASSIGN init(out) := FALSE; next(out) := key & {};",
                              opens),
                  "forall A. forall B. G same(code)[A, B] -> G same(out)[A, B]");
    const Budget budget;
    Workers workers(1);
    const engines::Settings settings;
    engines::Workspace workspace{loaded.context, workers, budget, settings};
    CredulousSolver solver(workspace);
    return answer_by_reachability(witness_task(loaded.problems[0], Stuttering::None),
                                  Facts(loaded.context.exprs, loaded.problems[0]), workspace, solver);
  };
  EXPECT_TRUE(std::holds_alternative<engines::Proved>(answer("code + 0ud32_1 = code")));
  EXPECT_THAT([&] { answer("code = 0ud32_123456789"); },
              ::testing::ThrowsMessage<std::logic_error>(::testing::HasSubstr("recheck")));
}

/// One position of a model and of a witness circuit that maps all inputs and latches of it.
struct JointPosition {
  JointPosition(gates::Graph& graph, const Aig& witness, const Aig& model, const std::vector<Literal>& state) {
    const std::vector<Literal> inputs = graph.leaves(model.inputs);
    modelled = graph.add(model, inputs, state);
    std::vector<Literal> leaves;
    for (const std::string& name : witness.names) leaves.push_back(modelled(std::stoul(name.substr(2))));
    own = graph.add(witness, leaves);
    is_allowed = own(witness.constraint);
    is_safe = own(witness.bad) ^ 1;
  }

  gates::Image modelled;
  gates::Image own;
  Literal is_allowed;
  Literal is_safe;
};

/// Certifaiger's five obligations for a safety property.
bool certifies(const Aig& witness, const Aig& model) {
  const Budget budget;
  gates::Graph graph;
  const JointPosition start(graph, witness, model, std::vector(model.latches.size(), gates::kZero));
  const JointPosition now(graph, witness, model, graph.leaves(model.latches.size()));
  std::vector<Literal> stored;
  for (const Literal next : model.latches) stored.push_back(now.modelled(next));
  const JointPosition after(graph, witness, model, stored);
  const JointPosition any(graph, witness, model, graph.leaves(model.latches.size()));
  Literal is_at_reset = any.is_allowed;
  Literal follows = any.is_allowed;
  Literal simulates = after.is_allowed;
  for (std::size_t i = 0; i < witness.latches.size(); ++i) {
    is_at_reset = graph.both(is_at_reset, any.own(witness.latch(i)) ^ 1);
    follows = graph.both(follows, graph.differ(any.own(witness.latch(i)), now.own(witness.latches[i])) ^ 1);
    simulates = graph.both(simulates, graph.differ(after.own(witness.latch(i)), now.own(witness.latches[i])) ^ 1);
  }
  const Literal is_safe_now = graph.both(now.is_allowed, now.is_safe);
  Literal fails = start.is_allowed ^ 1;
  for (const auto& [premise, duty] : {std::pair{now.is_allowed, simulates},
                                      {is_safe_now, now.modelled(model.bad) ^ 1},
                                      {is_at_reset, any.is_safe},
                                      {graph.both(is_safe_now, follows), any.is_safe}})
    fails = graph.either(fails, graph.both(premise, duty ^ 1));
  return gates::Solver(graph, budget).solve(fails) == gates::Solver::Answer::No;
}

TEST(Proofs, EveryRandomPropertyThatHoldsHasACertificate) {
  const Budget budget;
  for (unsigned seed = 0, held = 0; held < seeds(120) && !HasFailure(); ++seed) {
    RandomProblems random(seed);
    const std::string model = random.model({.odd_numbers = seed % 2 == 0});
    const std::string traces = seed % 3 == 0 ? "A" : "AB";
    const std::string spec =
        universal_prefix(traces) + (seed % 5 == 0 ? random.formula(traces, 2) : random.safety_formula(traces));
    SCOPED_TRACE(model + spec);
    Loaded loaded(model, spec);
    const Decision result = loaded.check({.engine = seed % 4 == 0 ? "relational" : "explicit"});
    if (result.verdict != Verdict::Holds) continue;
    ++held;
    check::Session session(loaded.context, {.threads = 1}, budget);
    const Aig circuit = check::composed_circuit(loaded.context, loaded.problems[0]);
    Aig witness = check::certificate_for(session, loaded.problems[0], result.proof.get());
    EXPECT_TRUE(certifies(witness, circuit));
    witness.bad ^= 1;
    EXPECT_FALSE(certifies(witness, circuit));
  }
}

TEST(Proofs, TheReachableStatesAreAProofExactlyIfThePropertyHolds) {
  const Budget budget;
  const engines::Settings settings;
  Workers workers(1);
  for (unsigned seed = 0, listed = 0; listed < seeds(200) && !HasFailure(); ++seed) {
    RandomProblems random(seed);
    const std::string model = random.model({.odd_numbers = seed % 2 == 0});
    const std::string spec = "forall A. forall B. " + random.safety_formula("AB");
    SCOPED_TRACE(model + spec);
    Loaded loaded(model, spec);
    engines::Workspace workspace{loaded.context, workers, budget, settings};
    bool is_listed = true;
    bool are_proofs = true;
    check::composed_circuit(loaded.context, loaded.problems[0], [&](const auto& part, std::size_t) {
      symbolic::Netlist netlist(loaded.context.exprs);
      const symbolic::ModelCircuit circuit(netlist, part.model(), part.target());
      const Aig aig = netlist.to_aig(circuit.bad());
      const auto states = engines::reachable_states_of(circuit, aig.latches.size(), 2000, workspace);
      is_listed &= states.has_value();
      are_proofs &= states && !gates::flaw_of(*states, aig, budget);
    });
    if (!is_listed) continue;
    ++listed;
    EXPECT_EQ(are_proofs, loaded.check({.dead_ends = DeadEnds::Ignore}).verdict != Verdict::Violated);
  }
}

}  // namespace
}  // namespace hypersafe::testing
