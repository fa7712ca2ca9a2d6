#include <fmt/core.h>

#include "support/loaded.hpp"
#include "support/random_problems.hpp"
#include "support/reference.hpp"
#include "witness/truth.hpp"

namespace hypersafe::testing {
namespace {

/// Without the first look, every lasso comes from the hull or from a state that accepts all.
constexpr Reductions kWithoutFirstLook{.first_look = false};

Verdict naive_verdict(const Loaded& loaded) {
  const Problem& problem = loaded.problems[0];
  const NaiveGraph graph(loaded.context, loaded.model, false);
  const NaiveAnswer answer = check_naively(loaded.context, problem, std::vector(problem.models.size(), &graph));
  if (!answer.has_traces) return Verdict::Unknown;
  return answer.has_witness == problem.property.quantifiers[0].universal ? Verdict::Violated : Verdict::Holds;
}

Verdict expect_naive_verdict(const std::string& model, const std::string& spec,
                             std::initializer_list<Reductions> reduction_sets) {
  SCOPED_TRACE(model + spec);
  Loaded loaded(model, spec);
  const Verdict expected = naive_verdict(loaded);
  for (const Reductions& reductions : reduction_sets) {
    const Options options{.dead_ends = DeadEnds::Ignore, .reductions = reductions};
    const Decision result = loaded.check(options);
    EXPECT_EQ(result.verdict, expected);
    expect_same_for_any_threads(loaded, options, result);
  }
  return expected;
}

/// A scrambled walk, in which a state has `choices` successors. Some of its parts cannot be left.
std::string walk(RandomProblems& random, unsigned size, unsigned choices, unsigned conditions) {
  std::string model = fmt::format(
      "MODULE main IVAR jump : 0..{}; VAR x : 0..{};\nASSIGN init(x) := 0;\n"
      "next(x) := x >= {} ? {} + (x * 3 + jump) mod {} : (x * {} + jump * {} + 1) mod {};\n",
      choices - 1, size - 1, size - size / 4, size - size / 4, size / 4, 1 + random.below(12), 1 + random.below(9),
      size);
  const auto atom = [&] {
    return random.pick<std::string>({fmt::format("x mod {} = 0", 2 + random.below(9)),
                                     fmt::format("x < {}", 1 + random.below(size)),
                                     fmt::format("jump = {}", random.below(choices))});
  };
  for (unsigned i = 0; i < conditions; ++i) {
    const std::string request = atom();
    model +=
        random.one_in(2) ? fmt::format("JUSTICE {}\n", atom()) : fmt::format("COMPASSION ({}, {})\n", request, atom());
  }
  return model;
}

std::string liveness(RandomProblems& random, const std::string& traces, unsigned size) {
  const auto atom = [&] {
    const std::string sum = traces == "A" ? "x[A]" : random.pick<std::string>({"(x[A] + x[B])", "(x[A] + 2 * x[B])"});
    return random.one_in(2) ? fmt::format("{} mod {} != 0", sum, 2 + random.below(20))
                            : fmt::format("{} > {}", sum, random.below(size));
  };
  const auto form = random.pick<std::string>({"G F {0}", "F G {0}", "G (!({0}) -> F {1})", "G F {0} -> G F {1}",
                                              "F !({0}) -> F {1}", "G F {0} & G F !({1}) -> F G {0}"});
  const std::array atoms{atom(), atom()};
  return universal_prefix(traces) + fmt::format(fmt::runtime(form), atoms[0], atoms[1]);
}

TEST(Lassos, TheHullAgreesWithTheReference) {
  for (unsigned seed = 0; seed < seeds(900) && !HasFailure(); ++seed) {
    RandomProblems random(seed);
    const std::string traces = seed % 2 == 0 ? "A" : "AB";
    const std::string model = random.model({.most_variables = seed % 2 == 0 ? 3U : 2U});
    expect_naive_verdict(model, universal_prefix(traces) + random.formula(traces, 1 + random.below(3)),
                         {kWithoutFirstLook});
  }
}

TEST(Lassos, TheHullKeepsManyFairnessConditions) {
  std::map<Verdict, int> verdicts;
  for (unsigned seed = 0; seed < seeds(600) && !HasFailure(); ++seed) {
    RandomProblems random(seed);
    const std::string traces = seed % 3 == 0 ? "AB" : "A";
    const unsigned size = 8 + random.below(traces == "A" ? 40 : 8);
    const std::string model = walk(random, size, 2, random.below(6));
    ++verdicts[expect_naive_verdict(model, liveness(random, traces, size), {kWithoutFirstLook, Reductions::none()})];
  }
  EXPECT_GT(verdicts[Verdict::Holds] * verdicts[Verdict::Violated], 0);
}

// These are large enough for parallel passes, a hull before the last level, and steps one copy at a time.
TEST(Lassos, LargeProductsAgreeWithTheReference) {
  for (unsigned seed = 0; seed < std::max(seeds(16), 2U) && !HasFailure(); ++seed) {
    RandomProblems random(seed);
    const bool is_wide = seed % 2 == 0;
    const unsigned size = is_wide ? 30 + random.below(6) : 200 + random.below(40);
    const std::string model = walk(random, size, is_wide ? 13 : 2, seed % 4 < 2 ? 0 : 1);
    expect_naive_verdict(model, liveness(random, "AB", size), {Reductions(), kWithoutFirstLook, Reductions::none()});
  }
}

TEST(Lassos, APrefixThatSettlesTheFormulaIsTheAnswer) {
  unsigned prefixes = 0;
  for (unsigned seed = 0; seed < seeds(1500) && !HasFailure(); ++seed) {
    RandomProblems random(seed);
    const std::string model = random.model({.most_variables = 2});
    const std::string spec = "forall A. " + random.formula("A", 2 + random.below(2));
    SCOPED_TRACE(model + spec);
    Loaded loaded(model, spec);
    const Problem& problem = loaded.problems[0];
    const Decision result = loaded.check({.dead_ends = DeadEnds::Ignore});
    // The table knows that `H p` stays false, but no prefix settles `F H p` by its syntax.
    if (!result.witness || witness::past_depth(problem.property.body) != 0) continue;
    prefixes += result.witness->prefix ? 1 : 0;
    const std::size_t steps = std::min<std::size_t>(result.witness->prefix.value_or(4) - 1, 3);
    if (steps == 0) continue;
    // No lasso's first steps settle it sooner, by the definitions alone.
    for_each_lasso(loaded.context, problem, NaiveGraph(loaded.context, loaded.model, false), steps, [&](Witness lasso) {
      lasso.loop.reset();
      const witness::TruthTable table(loaded.context, problem, lasso);
      ASSERT_NE(table.at(problem.property.body.root(), 0), witness::Kleene::False) << lasso.length() << " steps";
    });
  }
  EXPECT_GT(prefixes, 0U);
}

TEST(Lassos, PropertiesShareALargeGraphAndKeepTheirVerdicts) {
  const std::string model =
      "MODULE main IVAR jump : 0..3; VAR x : 0..59999; y : boolean;\n"
      "ASSIGN init(x) := 0; next(x) := (x * 7 + jump * 2 + 1) mod 60000; init(y) := FALSE; next(y) := jump = 0;\n";
  const std::vector<std::string> bodies{"G F x[A] mod 2 = 0", "G F x[A] mod 2 = 1",  "F G x[A] != 59999",
                                        "G x[A] != 60001",    "G F x[A] mod 2 != 0", "G (y[A] -> F x[A] mod 2 = 0)"};
  std::string spec;
  for (const std::string& body : bodies) spec += fmt::format("property p{}: forall A. {};\n", spec.size(), body);
  Loaded together(model, spec);
  ASSERT_EQ(together.problems.size(), bodies.size());
  const Budget budget({}, SIZE_MAX);
  bool is_out_of_time = false;
  const auto stop_if_due = [&](const Progress&) {
    if (is_out_of_time) throw Stopped(StopCause::Timeout);
  };
  Checker checker(together.context, {.progress = stop_if_due, .engine = "explicit"}, budget);
  std::vector<bool> shares;
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    // A turn that is too short does not lose the graph.
    if (i == 1) {
      is_out_of_time = true;
      const Decision cut = checker.check(together.problems[i]);
      is_out_of_time = false;
      EXPECT_EQ(cut.verdict, Verdict::Unknown);
      EXPECT_EQ(cut.stats.model_states, 60000);
    }
    const Decision result = checker.check(together.problems[i]);
    EXPECT_EQ(result.verdict, Loaded(model, "forall A. " + bodies[i]).check().verdict) << bodies[i];
    shares.push_back(std::any_of(result.stats.savings.begin(), result.stats.savings.end(),
                                 [](const Saving& saving) { return saving.reduction == "shared graph"; }));
  }
  EXPECT_EQ(shares, (std::vector{false, true, true, false, true, false}));
}

}  // namespace
}  // namespace hypersafe::testing
