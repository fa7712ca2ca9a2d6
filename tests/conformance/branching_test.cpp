#include <fmt/format.h>

#include "support/loaded.hpp"
#include "support/naive_ctl.hpp"
#include "support/random_problems.hpp"

namespace hypersafe::testing {
namespace {

/// Several specs, so that later ones meet what the engine has kept.
std::string with_branching_specs(RandomProblems& random, unsigned seed) {
  std::string text = random.model({.most_variables = 3, .odd_numbers = seed % 4 == 0});
  for (unsigned operators = 1; operators <= 4; ++operators)
    text += "SPEC " + random.branching_formula(operators) + '\n';
  for (const char* extreme : {"MIN", "MAX"}) {
    const std::string from = random.branching_formula(random.below(2));
    text += fmt::format("COMPUTE {} [{}, {}]\n", extreme, from, random.branching_formula(0));
  }
  return text;
}

/// "true", "false", "no traces", or a distance.
std::string naive_value(NaiveCtl& naive, const Property& property) {
  const std::optional<bool> holds = naive.holds(property.body);
  if (!holds || !property.is_computation()) return holds ? fmt::to_string(*holds) : "no traces";
  const Distance distance = naive.measure(property);
  return fmt::format("{} {}", static_cast<int>(distance.kind), distance.steps);
}

std::string value_of(const Decision& result) {
  if (result.reason)
    return result.reason == Reason::NoTraces ? "no traces" : result.reason == Reason::Deadlock ? "split" : "gave up";
  if (result.distance) return fmt::format("{} {}", static_cast<int>(result.distance->kind), result.distance->steps);
  return fmt::to_string(result.verdict == Verdict::Holds);
}

class Branching : public ::testing::TestWithParam<std::string> {};

TEST_P(Branching, AgreesWithANaiveEvaluator) {
  unsigned long_paths = 0;
  for (unsigned seed = 0; seed < seeds(1200) && !HasFailure(); ++seed) {
    RandomProblems random(seed);
    const std::string text = with_branching_specs(random, seed);
    const auto dead_ends = random.pick<DeadEnds>({DeadEnds::Compare, DeadEnds::Ignore, DeadEnds::Stutter});
    SCOPED_TRACE(fmt::format("{}dead ends: {}", text, static_cast<int>(dead_ends)));
    Loaded loaded(text);
    const NaiveGraph first_graph(loaded.context, loaded.model, dead_ends == DeadEnds::Stutter);
    const NaiveGraph second_graph(loaded.context, loaded.model, dead_ends != DeadEnds::Ignore);
    NaiveCtl first(loaded.context, loaded.model, first_graph);
    NaiveCtl second(loaded.context, loaded.model, second_graph);
    const Budget budget({}, SIZE_MAX);
    const Options options{.threads = 1 + seed % 2,
                          .dead_ends = dead_ends,
                          .reductions = seed % 3 == 0 ? Reductions::none() : Reductions(),
                          .engine = GetParam()};
    Checker checker(loaded.context, options, budget);
    for (const Problem& problem : loaded.problems) {
      SCOPED_TRACE(problem.property.span.text());
      const std::string expected = naive_value(first, problem.property);
      Decision result;
      ASSERT_NO_THROW(result = checker.check(problem));
      EXPECT_EQ(value_of(result), expected == naive_value(second, problem.property) ? expected : "split");
      EXPECT_TRUE(result.verdict != Verdict::Violated || result.witness);
      long_paths += result.witness && result.witness->length() > 2 ? 1 : 0;
    }
  }
  EXPECT_GT(long_paths, seeds(1200) / 20);
}

TEST_P(Branching, CountsTheStatesOfANaiveGraph) {
  for (unsigned seed = 0; seed < seeds(600) && !HasFailure(); ++seed) {
    RandomProblems random(seed);
    const std::string text = random.model({.most_variables = 4, .faults = seed % 4 == 0, .odd_numbers = seed % 3 == 0});
    SCOPED_TRACE(text);
    Loaded loaded(text);
    const NaiveGraph graph(loaded.context, loaded.model, false);
    const Budget budget({}, SIZE_MAX);
    Checker checker(loaded.context, {.threads = 1, .engine = GetParam()}, budget);
    if (graph.fault_length) {
      EXPECT_THROW(checker.count_states(loaded.model), ReachableFault);
      continue;
    }
    const Census census = checker.count_states(loaded.model);
    EXPECT_EQ(census.states, std::to_string(graph.states.size()));
    EXPECT_EQ(census.diameter, graph.diameter);
    EXPECT_EQ(census.dead_end.has_value(), graph.has_dead_end);
  }
}

INSTANTIATE_TEST_SUITE_P(Engines, Branching, ::testing::Values("explicit", "bdd"),
                         [](const auto& engine) { return engine.param; });

}  // namespace
}  // namespace hypersafe::testing
