#include <set>

#include "analysis/naive_probes.hpp"
#include "analysis/random_programs.hpp"
#include "concolic/solver.hpp"
#include "concolic/suite.hpp"
#include "support/loaded.hpp"
#include "support/program.hpp"

namespace hypersafe::testing {
namespace {

using concolic::Coverage;

class Testgen : public ::testing::Test {
 protected:
  void SetUp() override {
    if (!concolic::has_solver()) GTEST_SKIP() << "built without Z3";
  }

  /// The tests, which `simulate` has played.
  Json generated(const std::string& model, Arguments arguments = {}, int status = 0) const {
    arguments.insert(arguments.begin(), {"testgen", model, "-o", "tests.json"});
    const Ran ran = scratch_.hypersafe(arguments);
    EXPECT_EQ(ran.status, status) << ran.errors;
    Json suite = Json::parse(scratch_.read("tests.json"));
    const Ran played = scratch_.hypersafe({"simulate", model, "--play", "tests.json"});
    EXPECT_EQ(played.status, 0) << played.output << played.errors;
    return suite;
  }

  Scratch scratch_;
};

TEST_F(Testgen, FindsTheFivePathsOfThreeBranches) {
  const Json suite = generated(source_file("models/analysis/branches.smv"), {"--paths"});
  std::vector<std::string> conditions;
  for (const Json& test : suite["tests"]) {
    const Json& inputs = test["steps"][0];
    const bool is_small = inputs["b"] < 5;
    const bool is_inner = inputs["a"] == false && inputs["c"] == true;
    conditions.push_back(test["condition"][0]);
    EXPECT_EQ(conditions.back(), std::string(inputs["a"] == true ? "a" : "!a") + (!is_small  ? " & !(b < 5)"
                                                                                  : is_inner ? " & b < 5 & (!a & c)"
                                                                                             : " & b < 5 & !(!a & c)"));
  }
  EXPECT_EQ(conditions.size(), 5U);
  EXPECT_EQ(std::set(conditions.begin(), conditions.end()).size(), 5U);
  EXPECT_EQ(generated(source_file("models/analysis/branches.smv"), {"--paths", "--depth", "2"})["tests"].size(), 25U);
  EXPECT_EQ(generated(source_file("models/analysis/branches.smv"), {"--paths", "--max-paths", "4"}, 3)["tests"].size(),
            4U);
}

TEST_F(Testgen, ADefineBranchesOnlyWhereItIsRead) {
  const Json suite =
      generated(scratch_.write("m.smv", R"(MODULE main IVAR a : boolean; b : 0..9; c : boolean; VAR y : 0..2;
    DEFINE out := a ? 7 : 8; inner := !a & c ? 1 : 2;
    ASSIGN next(y) := b < 5 ? inner : 0;)"),
                {"--paths"});
  EXPECT_EQ(suite["tests"].size(), 5U);
  for (const Json& test : suite["tests"]) EXPECT_EQ(test["outputs"][0]["out"], test["steps"][0]["a"] == true ? 7 : 8);
}

TEST_F(Testgen, SolvesForWideInputsAndRunsOnFromThere) {
  const Json suite = generated(source_file("models/analysis/vault.smv"));
  EXPECT_EQ(suite["covered"], 7);
  EXPECT_EQ(suite["uncovered"][0]["line"], 13);
  EXPECT_EQ(suite["uncovered"][0]["status"], "infeasible");
  const Json shallow = generated(source_file("models/analysis/vault.smv"), {"--depth", "4"});
  EXPECT_EQ(shallow["covered"], 6);
  EXPECT_EQ(shallow["depth"], 4);
  for (const Json& test : shallow["tests"]) EXPECT_LE(test["steps"].size(), 5U);
}

TEST_F(Testgen, AConcreteValueGetsPastAHash) {
  const Json suite = generated(source_file("models/analysis/signed.smv"));
  EXPECT_EQ(suite["covered"], suite["arms"]);
  EXPECT_EQ(suite["made_concrete"], true);
}

TEST_F(Testgen, AReachableFaultIsAnErrorAndNoFileIsWritten) {
  const Ran ran = scratch_.hypersafe({"testgen", "-o", "tests.json", scratch_.write("m.smv", R"(MODULE main
    IVAR i : 0..4000000000; VAR q : 0..9; ASSIGN next(q) := i > 3000000000 ? 0 / (i - 3999999999) : 0;)")});
  EXPECT_EQ(ran.status, 2);
  EXPECT_THAT(ran.errors, HasSubstr("division by zero"));
  EXPECT_FALSE(std::filesystem::exists(scratch_.path() / "tests.json"));
}

/// Its last arm is first taken after four billion steps.
constexpr const char* kLongCount = R"(MODULE main VAR n : 0..4000000000;
  ASSIGN init(n) := 0; next(n) := case n < 4000000000 : n + 1; TRUE : 0; esac;)";
/// The same, but it has too many inputs to list, so the solver does the work.
constexpr const char* kWideCount = R"(MODULE main IVAR i : word[32]; VAR n : word[32]; sum : word[32];
  ASSIGN init(n) := 0ud32_0; next(n) := n + 0ud32_1; next(sum) := n = 0ud32_4000000000 ? i : sum + i;)";

void expect_cut_short(const Json& suite, const std::string& reason) {
  EXPECT_EQ(suite["complete"], false);
  EXPECT_EQ(suite["reason"], reason);
  for (const Json& arm : suite["uncovered"]) EXPECT_EQ(arm["status"], "not_reached");
}

TEST_F(Testgen, ATimeoutSettlesNoArm) {
  expect_cut_short(generated(scratch_.write("long.smv", kLongCount), {"--timeout", "0.3"}, 3), "timeout");
  const Arguments deep{"--timeout", "1", "--depth", "100000"};
  expect_cut_short(generated(scratch_.write("wide.smv", kWideCount), deep, 3), "timeout");
  const Ran ran = scratch_.hypersafe({"testgen", "long.smv", "--timeout", "0.3"});
  EXPECT_EQ(ran.status, 3);
  EXPECT_THAT(ran.errors, HasSubstr("cut short: the time ran out"));
}

TEST_F(Testgen, TheLimitOnPathsIsNamed) {
  const std::string model = source_file("models/analysis/branches.smv");
  expect_cut_short(generated(model, {"--paths", "--max-paths", "1"}, 3), "max_paths");
  EXPECT_EQ(generated(model, {"--paths", "--max-paths", "5"})["reason"], nullptr);
}

TEST_F(Testgen, EveryEndOfTheBudgetIsNamed) {
  using concolic::Shortfall;
  // The second model has no arms, so only its one run can be missing.
  for (const char* const text : {kLongCount, "MODULE main VAR x : boolean; ASSIGN next(x) := !x;"}) {
    for (const auto cover : {concolic::cover_arms, concolic::cover_paths}) {
      Loaded loaded(text);
      const auto shortfall = [&](const Budget& budget) {
        return cover(loaded.context, loaded.model, {}, budget).shortfall;
      };
      const Budget interrupted;
      interrupted.interrupt();
      EXPECT_EQ(shortfall(interrupted), Shortfall::Interrupted) << text;
      EXPECT_EQ(shortfall(Budget(0.0)), Shortfall::Timeout) << text;
      EXPECT_EQ(shortfall(Budget({}, 1)), Shortfall::Memory) << text;
    }
  }
}

TEST_F(Testgen, CoversExactlyTheReachableArmsOfRandomModels) {
  for (unsigned seed = 0; seed < seeds(300) && !HasFailure(); ++seed) {
    const std::string text = random_model(seed);
    Loaded loaded(text);
    const NaiveGraph graph(loaded.context, loaded.model, false);
    if (graph.fault_length) continue;
    const concolic::Suite suite = concolic::cover_arms(loaded.context, loaded.model, {}, Budget());
    const std::vector<analysis::Probe> probes = arm_probes(loaded.context, loaded.model);
    for (std::size_t arm = 0; arm < probes.size(); ++arm) {
      EXPECT_EQ(suite.arms[arm], is_met(loaded.context, graph, probes[arm]) ? Coverage::Covered : Coverage::Dead)
          << text;
    }
  }
}

/// The ways in which runs of two steps take the arms. A run that ends sooner counts if no run of its way goes on.
std::size_t naive_paths(const Context& context, const NaiveGraph& graph, const std::vector<analysis::Probe>& probes) {
  std::map<std::vector<bool>, std::set<std::vector<bool>>> ways;
  const auto way_of = [&](const NaiveGraph::Step& step) {
    return analysis::probes_met(context, probes, {step.now, graph.states[step.target]});
  };
  for (const std::size_t start : graph.initial) {
    for (const NaiveGraph::Step& first : graph.steps[start]) {
      std::set<std::vector<bool>>& seconds = ways[way_of(first)];
      for (const NaiveGraph::Step& second : graph.steps[first.target]) seconds.insert(way_of(second));
    }
  }
  std::size_t count = ways.empty() && !graph.initial.empty() ? 1 : 0;
  for (const auto& [first, seconds] : ways) count += std::max<std::size_t>(1, seconds.size());
  return count;
}

TEST_F(Testgen, FindsAsManyPathsAsTryingAllRuns) {
  for (unsigned seed = 0; seed < seeds(80) && !HasFailure(); ++seed) {
    const std::string text = random_model(seed);
    Loaded loaded(text);
    const NaiveGraph graph(loaded.context, loaded.model, false);
    if (graph.fault_length) continue;
    const concolic::Suite suite = concolic::cover_paths(loaded.context, loaded.model, {.depth = 2}, Budget());
    EXPECT_EQ(suite.has_all_paths, true);
    EXPECT_EQ(suite.tests.size(), naive_paths(loaded.context, graph, arm_probes(loaded.context, loaded.model))) << text;
  }
}

TEST_F(Testgen, TakesTheReachableArmsOfTheCorpus) {
  SKIP_WITHOUT_CORPUS();
  for (const Row& row : corpus_table("smv/expected.tsv")) {
    SCOPED_TRACE(row.at("file"));
    const Json suite = generated(corpus_file("smv/" + row.at("file")));
    for (const Json& arm : suite["uncovered"]) EXPECT_EQ(arm["status"], "dead");
  }
}

}  // namespace
}  // namespace hypersafe::testing
