#include "concolic/solver.hpp"
#include "support/loaded.hpp"
#include "support/program.hpp"
#include "support/random_problems.hpp"
#include "support/reference.hpp"

namespace hypersafe::testing {
namespace {

class Concolic : public ::testing::Test {
 protected:
  void SetUp() override {
    if (!concolic::has_solver()) GTEST_SKIP() << "built without Z3";
  }

  Ran check_example(const std::string& name) const {
    const std::string stem = source_file("models/analysis/" + name);
    return scratch_.hypersafe({"check", stem + ".smv", stem + ".hq", "--json", "--engine", "concolic"});
  }

  Ran check_text(const std::string& model, Arguments arguments = {}) const {
    arguments.insert(arguments.begin(), {"check", "--json", "--engine", "concolic", scratch_.write("m.smv", model)});
    return scratch_.hypersafe(arguments);
  }

  Scratch scratch_;
};

TEST_F(Concolic, FindsTheOneInputThatLeaks) {
  const Ran ran = check_example("backdoor");
  ASSERT_EQ(ran.status, 1) << ran.errors;
  EXPECT_EQ(ran.result()["traces"]["A"][0]["command"], 0xdeadbeef);
  EXPECT_EQ(ran.result()["traces"]["A"].size(), 3U);
  EXPECT_EQ(ran.result()["shortest"], true);
}

TEST_F(Concolic, AFrozenPremiseNeedsNoLoopThoughAClockNeverRepeats) {
  const Ran ran =
      check_text(R"(MODULE main FROZENVAR key : word[32]; guess : word[32]; VAR clock : word[32];
    DEFINE shown := key = guess ? clock : 0ud32_0; ASSIGN init(clock) := 0ud32_0; next(clock) := clock + 0ud32_1;)",
                 {scratch_.write("s.hq", "forall A. forall B. G (guess[A] = guess[B]) -> G (shown[A] = shown[B])")});
  ASSERT_EQ(ran.status, 1) << ran.errors;
  EXPECT_EQ(ran.result()["traces"]["A"].size(), 2U);
}

TEST_F(Concolic, APrefixThatMustBreakThePremiseLaterIsNoViolation) {
  const Ran ran =
      check_text(R"(MODULE main FROZENVAR s : word[32]; VAR t : 0..2; DEFINE l := t = 2 ? s : 0ud32_0;
    ASSIGN init(t) := 0; next(t) := min(t + 1, 2);)",
                 {scratch_.write("s.hq", "forall A. forall B. G (l[A] = l[B]) -> G (s[A] = s[B])"), "--depth", "5"});
  EXPECT_EQ(ran.result()["reason"], "depth");
  EXPECT_EQ(ran.result()["stats"]["depth"], 5);
}

TEST_F(Concolic, FindsATimingLeakAndNeverSaysHolds) {
  const Json results = check_example("compare").json()["results"];
  EXPECT_EQ(results[0]["verdict"], "violated");
  EXPECT_EQ(results[1]["verdict"], "unknown");
  EXPECT_GT(results[1]["stats"]["depth"], 4);
  EXPECT_EQ(results[1]["stats"]["made_concrete"], false);
}

TEST_F(Concolic, AConcreteValueGetsPastAHash) {
  const Ran ran = check_example("signed");
  ASSERT_EQ(ran.status, 1) << ran.errors;
  EXPECT_EQ(ran.result()["stats"]["made_concrete"], true);
}

TEST_F(Concolic, AnInvariantSeesDeadEnds) {
  const Ran ran = check_text(R"(MODULE main IVAR i : 0..4000000000; VAR x : 0..4000000000;
    ASSIGN init(x) := 0; next(x) := i; TRANS x < 3999999999 INVARSPEC x != 3999999999)");
  ASSERT_EQ(ran.status, 1) << ran.errors;
  EXPECT_EQ(ran.result()["traces"]["A"].size(), 2U);
}

TEST_F(Concolic, AFaultComesBeforeAViolationOfTheSameLength) {
  const Ran ran = check_text(R"(MODULE main IVAR i : 0..4000000000; VAR x : 0..3999999999;
    ASSIGN init(x) := 0; next(x) := i; INVARSPEC x != 0)");
  EXPECT_EQ(ran.status, 2);
  EXPECT_THAT(ran.errors, HasSubstr("'x' cannot take the value 4000000000"));
}

TEST_F(Concolic, EndsAtItsTimeout) {
  const Ran ran = check_text(
      "MODULE main IVAR i : word[32]; VAR x : word[32]; ASSIGN init(x) := 0ud32_0; next(x) := x + i + i;\n"
      "INVARSPEC x != 0ud32_1",
      {"--timeout", "0.3"});
  EXPECT_EQ(ran.result()["reason"], "timeout");
}

void compare_concolic_with_reference(const std::string& model, const std::string& spec, bool stutter, unsigned& found) {
  constexpr std::size_t kDepth = 4;
  SCOPED_TRACE(model + spec + (stutter ? " stuttering" : ""));
  Loaded loaded(model, spec);
  const NaiveGraph graph(loaded.context, loaded.model, stutter);
  const Problem& problem = loaded.problems[0];
  const NaiveAnswer answer = check_naively(loaded.context, problem, std::vector(problem.models.size(), &graph));
  if (answer.has_witness && !answer.length) return;
  const Decision result = loaded.check(
      {.dead_ends = stutter ? DeadEnds::Stutter : DeadEnds::Ignore, .depth = kDepth, .engine = "concolic"});
  ASSERT_NE(result.verdict, Verdict::Holds);
  // A slow machine may make the solver give up, but never claim too much.
  ASSERT_LT(result.stats.depth, answer.has_witness ? *answer.length : SIZE_MAX);
  if (result.witness) {
    ++found;
    ASSERT_TRUE(answer.has_witness);
    ASSERT_TRUE(!result.is_shortest || result.witness->prefix == answer.length);
  } else {
    ASSERT_TRUE(!answer.has_witness || *answer.length > result.stats.depth);
    ASSERT_TRUE(result.stats.depth == kDepth || !answer.has_witness || *answer.length > kDepth);
  }
}

TEST_F(Concolic, AgreesWithTheReferenceUpToItsDepth) {
  unsigned found = 0;
  for (unsigned seed = 0; seed < seeds(200) && !HasFailure(); ++seed) {
    RandomProblems random(seed);
    const std::string traces = seed % 3 == 0 ? "A" : "AB";
    const std::string model = random.model();
    const std::string body = seed % 4 == 0 ? random.formula(traces, 3) : random.safety_formula(traces);
    compare_concolic_with_reference(model, universal_prefix(traces) + body, seed % 2 == 1, found);
  }
  EXPECT_GT(found, 0U);
}

}  // namespace
}  // namespace hypersafe::testing
