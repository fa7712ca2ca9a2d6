#include <fmt/core.h>

#include <csignal>
#include <thread>

#include "support/loaded.hpp"
#include "support/program.hpp"
#include "support/random_problems.hpp"
#include "system/child.hpp"

namespace hypersafe::testing {
namespace {

/// The results without what depends on how they were found.
Json answers_of(const Ran& ran) {
  if (ran.output.empty()) return ran.status;
  Json results = ran.json()["results"];
  for (Json& result : results) result["stats"] = result["stats"]["states"];
  return results;
}

class LongRuns : public ::testing::Test, protected Scratch {
 protected:
  /// The first property holds, the second fails deep down, and the third is about one trace.
  LongRuns() {
    write("m.smv",
          "MODULE main IVAR pub : 0..2; sec : 0..1; VAR slot : 0..5; acc : 0..60; saved : 0..60; age : 0..40;\n"
          "ASSIGN init(slot) := 0; init(acc) := 0; init(saved) := 0; init(age) := 0; next(slot) := (slot + 1) mod 6;\n"
          "next(age) := min(age + 1, 40); next(saved) := slot = 2 | slot = 5 ? acc : saved;\n"
          "next(acc) := case slot < 2 : (acc * 3 + pub) mod 61; slot = 3 | slot = 4 : (acc * 5 + sec) mod 61; TRUE : "
          "saved; esac;");
    write("s.hq",
          "property holds: forall A. forall B. G same(pub)[A, B] -> G (slot[A] <= 2 -> same(acc)[A, B]);\n"
          "property fails: forall A. forall B. G same(pub)[A, B] -> G (age[A] = 33 -> X (acc[A] != 7 | acc[B] != 9));\n"
          "property alone: forall A. G (age[A] = 37 -> X X acc[A] + saved[A] != 99);");
  }

  Ran check(Arguments options = {}) const {
    options.insert(options.begin(), {"check", "m.smv", "s.hq", "--json", "--engine", "explicit"});
    return hypersafe(options);
  }

  static Arguments on_ranks(unsigned ranks, const Arguments& options = {}) {
    Arguments command{"env",
                      "ASAN_OPTIONS=detect_leaks=0",
                      "mpirun",
                      "--allow-run-as-root",
                      "--oversubscribe",
                      "--quiet",
                      "--mca",
                      "pml",
                      "ob1",
                      "--mca",
                      "btl",
                      "self,vader",
                      "-n",
                      std::to_string(ranks),
                      HYPERSAFE_PROGRAM,
                      "check",
                      "--distributed",
                      "m.smv",
                      "s.hq",
                      "--json"};
    command.insert(command.end(), options.begin(), options.end());
    return command;
  }
};

TEST_F(LongRuns, ARunKilledAtAnyMomentResumesToTheSameAnswer) {
  const auto started = std::chrono::steady_clock::now();
  const Json expected = answers_of(check());
  const auto whole = std::chrono::steady_clock::now() - started;
  RandomProblems random(1);
  for (unsigned round = 0; round < seeds(20); ++round) {
    std::filesystem::remove_all(path() / "saved");
    {
      const Child killed({HYPERSAFE_PROGRAM, "check", "m.smv", "s.hq", "--checkpoint", "saved"}, path());
      std::this_thread::sleep_for(whole * random.below(120) / 100);
    }
    EXPECT_EQ(answers_of(check({"--checkpoint", "saved", "--threads", std::to_string(1 + round % 3)})), expected);
  }
}

TEST_F(LongRuns, RandomProblemsResumeFromEveryDepth) {
  for (unsigned seed = 0; seed < seeds(300) && !HasFailure(); ++seed) {
    RandomProblems random(seed);
    const std::string traces = seed % 3 == 0 ? "A" : "AB";
    const std::string model = random.model();
    const std::string spec = universal_prefix(traces) + "X X " + random.safety_formula(traces);
    SCOPED_TRACE(model + spec);
    const Options options{.dead_ends = DeadEnds::Ignore, .checkpoints = path() / std::to_string(seed)};
    Options cut = options;
    cut.depth = 1 + seed % 2;
    Loaded(model, spec).check(cut);
    const Decision resumed = Loaded(model, spec).check(options);
    const Decision whole = Loaded(model, spec).check({.dead_ends = DeadEnds::Ignore});
    ASSERT_EQ(resumed.verdict, whole.verdict);
    EXPECT_EQ(resumed.stats.states, whole.stats.states);
    EXPECT_TRUE(!whole.witness || resumed.witness->traces == whole.witness->traces);
  }
}

TEST_F(LongRuns, ADamagedOrForeignCheckpointIsRefused) {
  ASSERT_EQ(check({"--checkpoint", "saved", "--depth", "9"}).status, 3);
  EXPECT_THAT(check({"--checkpoint", "saved", "--no-reduce"}).errors, HasSubstr("with other options"));
  EXPECT_THAT(check({"--checkpoint", "saved", "--property", "fails"}).errors, HasSubstr("for another spec"));
  const std::string model = read("m.smv");
  write("m.smv", model + " INIT acc = 0");
  EXPECT_THAT(check({"--checkpoint", "saved"}).errors, HasSubstr("for another model"));
  write("m.smv", model);
  std::string bytes = read("saved/search1");
  bytes[bytes.size() / 2] ^= 1;
  for (const std::string& damaged : {bytes, bytes.substr(0, 100), std::string()}) {
    write("saved/search1", damaged);
    EXPECT_THAT(check({"--checkpoint", "saved"}).errors, HasSubstr("is damaged"));
  }
}

TEST_F(LongRuns, AFullDiskLosesNoEarlierCheckpoint) {
  check({"--checkpoint", "saved", "--property", "holds", "--depth", "3"});
  const std::string earlier = read("saved/search1");
  const Ran full = run({"env", "--ignore-signal=XFSZ", "prlimit", "--fsize=100", HYPERSAFE_PROGRAM, "check", "m.smv",
                        "s.hq", "--checkpoint", "saved", "--property", "holds", "--depth", "9"});
  EXPECT_THAT(full.errors, HasSubstr("any earlier checkpoint is kept"));
  EXPECT_EQ(read("saved/search1"), earlier);
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(path() / "saved"), {}), 1);
  EXPECT_THAT(check({"--checkpoint", "saved", "--property", "holds"}).errors, HasSubstr("at depth 3"));
}

TEST_F(LongRuns, RanksGiveTheAnswersOfOneProcess) {
  const Json expected = answers_of(check());
  for (const unsigned ranks : {1U, 2U, 4U}) {
    const Ran ran = run(on_ranks(ranks, {"--threads", ranks == 2 ? "2" : "1"}));
    EXPECT_EQ(ran.status, 1) << ran.errors;
    EXPECT_EQ(answers_of(ran), expected) << ranks;
  }
}

TEST_F(LongRuns, RanksAgreeOnRandomProblems) {
  for (unsigned seed = 0; seed < seeds(12); ++seed) {
    RandomProblems random(seed);
    write("m.smv", random.model({.faults = seed % 4 == 3}));
    std::string spec;
    for (int i = 0; i < 25; ++i) {
      const std::string traces = std::string("ABC").substr(0, 1 + i % 3);
      spec += fmt::format("property p{}: {}{};\n", i, universal_prefix(traces), random.safety_formula(traces));
    }
    write("s.hq", spec);
    EXPECT_EQ(answers_of(run(on_ranks(2 + seed % 3, {"--threads", "1"}))), answers_of(check())) << seed;
  }
}

TEST_F(LongRuns, ARankThatStopsOrIsLostNeverGivesHolds) {
  const Arguments one = on_ranks(1, {"--property", "holds"});
  for (const Arguments& other :
       {Arguments{HYPERSAFE_PROGRAM, "check", "--distributed", "m.smv", "s.hq", "--property", "holds", "--memory",
                  "1M"},
        Arguments{HYPERSAFE_PROGRAM, "check", "--distributed", "missing.smv"}, Arguments{"sh", "-c", "kill -9 $$"}}) {
    Arguments command = one;
    command.insert(command.end(), {":", "-n", "1"});
    command.insert(command.end(), other.begin(), other.end());
    const Ran ran = run(command);
    EXPECT_GT(ran.status, 1);
    EXPECT_THAT(ran.output, Not(HasSubstr("\"verdict\":\"holds\"")));
  }
}

}  // namespace
}  // namespace hypersafe::testing
