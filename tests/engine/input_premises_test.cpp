#include <fmt/core.h>

#include "support/loaded.hpp"
#include "support/random_problems.hpp"
#include "support/reference.hpp"

// Under premises on inputs alone, a prefix is continued by inputs, and the models close no loop.
namespace hypersafe::testing {
namespace {

TEST(InputPremises, GiveTheVerdictAndTheLengthOfTheNaiveSearch) {
  const std::vector<std::string> premises{
      "boot[A] & X G !boot[A]", "G (boot[A] -> X !boot[A])", "G F boot[A] & G F !boot[B]", "X X G (boot[A] != boot[B])",
      "G (boot[A] -> X X boot[A]) & G (boot[B] -> Y !boot[A])",
      // After a step with `boot`, no inputs keep this premise, though only two steps later.
      "G (boot[A] -> X X boot[B]) & G (boot[A] -> X X !boot[B])"};
  unsigned with_tail = 0;
  for (unsigned seed = 0; seed < std::max(seeds(400), 40U) && !HasFailure(); ++seed) {
    RandomProblems random(seed);
    const std::string model = random.model({.most_variables = 2, .constraints = seed % 4 == 0, .fairness = false}) +
                              "\nIVAR boot : boolean;\n";
    const std::string spec = fmt::format("forall A. forall B. ({}) -> G ({} | {}boot[A])", random.pick(premises),
                                         random.atom("AB"), random.one_in(2) ? "!" : "");
    SCOPED_TRACE(model + spec);
    Loaded loaded(model, spec);
    const NaiveGraph graph(loaded.context, loaded.model, false);
    const NaiveAnswer naive = check_naively(loaded.context, loaded.problems[0], {&graph, &graph});
    if (!naive.has_traces) continue;
    const Decision result = loaded.check({.dead_ends = DeadEnds::Ignore, .engine = seed % 3 == 0 ? "bdd" : "explicit"});
    ASSERT_EQ(result.verdict, naive.has_witness ? Verdict::Violated : Verdict::Holds);
    if (!result.witness) continue;
    EXPECT_EQ(result.witness->prefix, naive.settled_length);
    with_tail += result.witness->input_tail ? 1 : 0;
  }
  EXPECT_GT(with_tail, 0U);
}

}  // namespace
}  // namespace hypersafe::testing
