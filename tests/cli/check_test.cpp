#include <fmt/core.h>

#include <csignal>

#include "support/program.hpp"
#include "system/child.hpp"

namespace hypersafe::testing {
namespace {

class Check : public ::testing::Test, protected Scratch {
 protected:
  Ran check(const std::string& model, const std::string& spec, Arguments options = {"--json"}) const {
    options.insert(options.begin(), {"check", write("model.smv", "MODULE main\n" + model)});
    if (!spec.empty()) options.insert(options.begin() + 2, write("spec.hq", spec));
    return hypersafe(options);
  }
};

constexpr const char* kCounter = "VAR x : 0..9; ASSIGN init(x) := 0; next(x) := (x + 1) mod 10;\n";
constexpr const char* kEndless =
    "IVAR i : 0..3; VAR x : unsigned word[60];\n"
    "ASSIGN init(x) := 0ud60_0; next(x) := x * 0ud60_5 + (i = 0 ? 0ud60_1 : i = 1 ? 0ud60_2 : 0ud60_3);\n";
constexpr const char* kEndlessSpec = "forall A. forall B. G (x[A] + x[B] != 0ud60_987654321987654321)";

TEST_F(Check, EverySpecOfTheLibraryAndTheCourseHoldsAndFailsWhereItSays) {
  int specs = 0;
  std::vector<std::filesystem::path> files;
  for (const char* folder : {"specs", "models/tutorial/solutions"})
    files.insert(files.end(), std::filesystem::directory_iterator(source_file(folder)), {});
  std::erase_if(files, [](const std::filesystem::path& file) { return file.extension() != ".hq"; });
  for (const std::filesystem::path& file : files) {
    int claims = 0;
    for (const std::string& line : split(read_bytes(file), '\n')) {
      if (!line.starts_with("-- Holds on: ") && !line.starts_with("-- Violated by: ")) continue;
      Arguments arguments{"check", "--json"};
      for (const std::string& model : split(line.substr(line.find(": ") + 2), ' '))
        arguments.push_back(source_file(model));
      arguments.push_back(file);
      const Ran ran = hypersafe(arguments);
      EXPECT_EQ(ran.status, line.starts_with("-- Holds") ? 0 : 1) << file << line;
      EXPECT_EQ(ran.result()["vacuous"], false);
      ++claims;
    }
    EXPECT_EQ(claims, 2) << file;
    ++specs;
  }
  EXPECT_GE(specs, 25);
}

TEST_F(Check, TheTrafficLightIsRefutedByTheTextbookPair) {
  const Json result =
      hypersafe({"check", source_file("models/traffic_light.smv"), source_file("specs/earlier_press.hq"), "--json"})
          .result();
  const auto spell = [&](const char* trace) {
    std::string text;
    for (const Json& step : result["traces"][trace])
      text += fmt::format("({},{})", step["color"] == "red" ? 'R' : 'G', step["pressed"] ? 'P' : '-');
    return text;
  };
  EXPECT_EQ(spell("A"), "(R,-)(R,P)(R,P)(R,P)");
  EXPECT_EQ(spell("B"), "(R,-)(R,-)(R,P)(G,-)");
  EXPECT_TRUE(result["loop"].is_null());
  EXPECT_EQ(result["shortest"], true);
}

TEST_F(Check, APrefixCountsOnlyIfItCanGoOnWithinThePremises) {
  const std::string model =
      "FROZENVAR s : boolean; VAR t : 0..2; DEFINE l := t = 2 & s; ASSIGN init(t) := 0; next(t) := min(t + 1, 2);";
  EXPECT_EQ(check(model, "forall A. forall B. G (l[A] = l[B]) -> G (s[A] = s[B])").status, 0);
  const Json result = check(model, "forall A. forall B. G (t[A] = t[B]) -> G (s[A] = s[B])").result();
  EXPECT_EQ(result["traces"]["A"].size(), 1U);
  EXPECT_EQ(result["continuation"]["loop"], 2);
}

TEST_F(Check, ADeadEndMakesTheVerdictUnknownOnlyWhereItMatters) {
  const std::string model = "VAR x : 0..2; INIT x = 0 TRANS x = 0 & next(x) in {0, 1} | x = 1 & next(x) = 2";
  const Ran ran = check(model, "forall A. G x[A] != 2");
  EXPECT_EQ(ran.status, 3);
  EXPECT_EQ(ran.result()["reason"], "deadlock");
  EXPECT_EQ(ran.result()["dead_end"]["trace"].size(), 3U);
  EXPECT_THAT(check(model, "forall A. G x[A] != 2", {}).output, HasSubstr("--deadlock ignore it holds"));
  EXPECT_EQ(check(model, "forall A. G x[A] != 2", {"--deadlock", "ignore"}).status, 0);
  EXPECT_EQ(check(model, "forall A. G x[A] != 2", {"--deadlock", "stutter"}).status, 1);
  EXPECT_THAT(check(model, "forall A. x[A] = 0", {}).output,
              ::testing::AllOf(HasSubstr("holds"), HasSubstr("dead end")));
}

TEST_F(Check, NoTracesAndImpossiblePremisesAreReported) {
  EXPECT_EQ(check("VAR x : boolean; FAIRNESS FALSE", "forall A. G x[A]").result()["reason"], "no_traces");
  const Json result = check(kCounter, "forall A. G x[A] < 5 -> G x[A] = 0").result();
  EXPECT_EQ(result["verdict"], "holds");
  EXPECT_EQ(result["vacuous"], true);
}

TEST_F(Check, AFaultIsAnErrorOnlyIfItIsReachableAndComesWithItsPath) {
  const std::string model = "VAR x : 0..3;\nASSIGN init(x) := 0; next(x) := x + 1;\n";
  const Ran ran = check(model, "forall A. G x[A] < 4");
  EXPECT_EQ(ran.status, 2);
  EXPECT_THAT(ran.errors, ::testing::AllOf(HasSubstr("model.smv:3:33: error: 'x' cannot take the value 4"),
                                           HasSubstr("<- the fault")));
  EXPECT_EQ(check(model, "forall A. G x[A] < 2").status, 1);
  EXPECT_THAT(check(kCounter, "forall A. G 9 / (5 - x[A]) != 100").errors, HasSubstr("spec.hq:1:"));
  EXPECT_EQ(check(kCounter, "forall A. G (x[A] != 5 -> 9 / (5 - x[A]) != 100)").status, 0);
}

TEST_F(Check, OwnSpecsAreCheckedAndViolatedOutranksUnknown) {
  const std::string model =
      std::string(kCounter) + "PSLSPEC always x < 10; INVARSPEC NAME small := x < 5 LTLSPEC G F x = 3";
  const Ran ran = check(model, "");
  EXPECT_EQ(ran.status, 1);
  EXPECT_EQ(ran.result()["reason"], "unsupported");
  EXPECT_EQ(check(model, "", {"--property", "1"}).status, 3);
  EXPECT_EQ(check(model, "", {"--property", "small"}).status, 1);
  EXPECT_EQ(check(model, "", {"--property", "3"}).status, 0);
  EXPECT_THAT(check(model, "", {"--property", "smal"}).errors, HasSubstr("did you mean 'small'"));
  EXPECT_THAT(check(kCounter, "").errors, HasSubstr("nothing to check"));
}

TEST_F(Check, EachQuantifierMayHaveItsOwnModel) {
  write("one.smv", std::string("MODULE main ") + kCounter);
  write("two.smv", "MODULE main VAR y : 0..4; ASSIGN init(y) := 0; next(y) := (y + 1) mod 5;");
  EXPECT_EQ(hypersafe({"check", "one.smv", "two.smv", write("s.hq", "forall A. forall B. G x[A] mod 5 = y[B]")}).status,
            0);
  EXPECT_EQ(hypersafe({"check", "one.smv", "two.smv", write("s.hq", "forall A. forall B. G x[A] = y[B]"), "--json"})
                .result()["traces"]["B"]
                .size(),
            6U);
}

TEST_F(Check, AnExistsFormulaIsAnsweredWithItsWitness) {
  const Ran ran = check(kCounter, "exists A. G F x[A] = 7");
  EXPECT_EQ(ran.status, 0);
  EXPECT_EQ(ran.result()["traces"]["A"].size(), 10U);
  EXPECT_EQ(ran.result()["loop"], 0);
}

TEST_F(Check, ASearchThatIsCutShortIsUnknown) {
  EXPECT_EQ(check(kCounter, "forall A. G x[A] < 5", {"--json", "--depth", "5"}).result()["reason"], "depth");
  EXPECT_EQ(check(kCounter, "forall A. G x[A] < 5", {"--depth", "6"}).status, 1);
  EXPECT_EQ(check(kCounter, "forall A. G x[A] < 10", {"--depth", "50"}).status, 0);
  for (const std::string& spec :
       {std::string(kEndlessSpec), std::string("forall A. F G x[A] != 0ud60_987654321987654321"),
        std::string("forall A. exists B. G x[A] = x[B]")}) {
    EXPECT_EQ(check(kEndless, spec, {"--json", "--timeout", "0.2"}).result()["reason"], "timeout");
    EXPECT_EQ(check(kEndless, spec, {"--json", "--memory", "80M", "--engine", "explicit"}).result()["reason"],
              "memory");
  }
}

TEST_F(Check, CtrlCEndsWithUnknown) {
  // The note about the first property shows that the handler is in place.
  write("m.smv", std::string("MODULE main ") + kEndless);
  Child child(
      {HYPERSAFE_PROGRAM, "check", "m.smv",
       write("s.hq", fmt::format("property a: forall A. TRUE; property b: {};", kEndlessSpec)), "--engine", "explicit"},
      path());
  const Budget budget;
  ASSERT_TRUE(child.pump(budget, [&] { return !child.output.empty(); }));
  child.signal(SIGINT);
  EXPECT_EQ(child.finish(budget), 3);
  EXPECT_THAT(child.output, HasSubstr("unknown (interrupted)"));
}

TEST_F(Check, AShallowViolationInAHugeModelIsFound) {
  EXPECT_EQ(check(kEndless, "forall A. forall B. G (x[A] + x[B] != 0ud60_31)").result()["traces"]["A"].size(), 3U);
}

TEST_F(Check, ManyVariablesAreCutToTheRelevantOnes) {
  std::string model = "IVAR secret : boolean; VAR leak : boolean; ASSIGN init(leak) := FALSE; next(leak) := secret;\n";
  for (int i = 0; i < 50; ++i)
    model += fmt::format("VAR noise{0} : boolean; ASSIGN init(noise{0}) := FALSE; next(noise{0}) := !noise{0};\n", i);
  const std::string spec = "forall A. forall B. G same(leak)[A, B]";
  EXPECT_THAT(check(model, spec, {}).output,
              ::testing::AllOf(HasSubstr("secret"), Not(HasSubstr("noise")), HasSubstr("50 more variables")));
  EXPECT_THAT(check(model, spec, {"--all"}).output, HasSubstr("noise49"));
}

TEST_F(Check, ThePortablePathGivesTheSameCounterexample) {
  const Arguments arguments{"check", source_file("models/password.smv"), source_file("specs/constant_time.hq")};
  Arguments portable{"env", "HYPERSAFE_PORTABLE=1", HYPERSAFE_PROGRAM};
  portable.insert(portable.end(), arguments.begin(), arguments.end());
  EXPECT_THAT(run(portable).output,
              ::testing::AllOf(HasSubstr("violated"), ::testing::Eq(hypersafe(arguments).output)));
}

TEST_F(Check, StatesAreCountedBeyond64Bits) {
  const Ran ran =
      hypersafe({"states", write("m.smv", "MODULE main VAR a : unsigned word[64]; b : unsigned word[64];"), "--json"});
  EXPECT_THAT(ran.output, HasSubstr("\"states\":340282366920938463463374607431768211456,"));
}

TEST_F(Check, PeersFormatsAreRead) {
  const std::string system = write("system.txt",
                                   "Variables: (\"x\" Bool)\nInit: 0\n--BODY--\nState: 0 {(\"x\" false)}\n0 1\nState: "
                                   "1 {(\"x\" true)}\n1\n--END--\n");
  EXPECT_EQ(hypersafe({"check", system, write("s.hq", "forall A. exists B. G ({\"x\"_A} -> {\"x\"_B})")}).status, 0);
  EXPECT_EQ(hypersafe({"check", system, write("s.hq", "Forall A . Forall B . G (x[A] = x[B])")}).status, 1);
}

}  // namespace
}  // namespace hypersafe::testing
