#include <fstream>
#include <thread>

#include "support/program.hpp"

namespace hypersafe::testing {
namespace {

Arguments operator+(Arguments first, const Arguments& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Arguments example(const std::string& name) { return {"--", "python3", source_file("models/learning/" + name)}; }

class BlackBoxes : public ::testing::Test {
 protected:
  /// A shell script that runs `answer` for each query, which is in $word without its tabs.
  Arguments serving(const std::string& answer, const std::string& name = "box.sh") const {
    return {"--", "bash",
            scratch.write(name, "while IFS= read -r line; do word=${line//$'\\t'/}\n" + answer + "\ndone\n")};
  }

  /// Whether the process whose number is in `file` has ended, or does so soon.
  bool is_gone(const std::string& file) const {
    const std::string stat = "/proc/" + std::to_string(std::stoi(scratch.read(file))) + "/stat";
    for (int tries = 0; tries < 500; ++tries, std::this_thread::sleep_for(std::chrono::milliseconds(10))) {
      std::string line;
      if (!std::getline(std::ifstream(stat), line) || line.find(") Z") != std::string::npos) return true;
    }
    return false;
  }

  Scratch scratch;
  const Arguments learn{"learn", "--alphabet", "a b", "--tests", "200", "--cache", "answers"};
  const std::string ends_in_b = "[[ $word == *b ]] && echo 1 || echo 0";
};

TEST_F(BlackBoxes, FindsTheLabelLimitOfTheEmailExpression) {
  const Ran ran = scratch.hypersafe(Arguments{"learn", "--alphabet", "a b 1 2 @ .", "--tests", "2000", "--json"} +
                                    example("email_regex.py"));
  EXPECT_EQ(ran.json()["states"], 67);
  EXPECT_EQ(ran.json()["exact"], false);
}

TEST_F(BlackBoxes, DiffFindsTheTrailingDot) {
  const Ran ran = scratch.hypersafe(Arguments{"diff", "--alphabet", "a b 1 2 @ .", "--json"} +
                                    example("email_regex.py") + example("email_by_hand.py"));
  EXPECT_EQ(ran.status, 1);
  EXPECT_EQ(ran.json()["word"], Json({"a", "@", "a", "."}));
  EXPECT_EQ(ran.json()["right"]["answer"], Json({"accept"}));
}

TEST_F(BlackBoxes, DiffFindsThePairWithoutAValueAlsoInSavedAutomata) {
  const Arguments brackets{"--alphabet", "\"a\" :", "--call", "(", "--return", ")", "--tests", "1000", "--json"};
  const Json word{"(", "\"a\"", ":", ")"};
  EXPECT_EQ(
      scratch.hypersafe(Arguments{"diff"} + brackets + example("pairs_by_descent.py") + example("pairs_by_table.py"))
          .json()["word"],
      word);
  scratch.hypersafe(Arguments{"learn", "-o", "descent.dot"} + brackets + example("pairs_by_descent.py"));
  scratch.hypersafe(Arguments{"learn", "-o", "table.dot"} + brackets + example("pairs_by_table.py"));
  EXPECT_EQ(scratch.hypersafe({"diff", "descent.dot", "table.dot", "--json"}).json()["word"], word);
  EXPECT_EQ(scratch.hypersafe(Arguments{"diff", "descent.dot", "--json"} + example("pairs_by_table.py")).json()["word"],
            word);
  EXPECT_THAT(scratch.hypersafe({"states", "table.dot"}).errors, HasSubstr("no finite model"));
}

TEST_F(BlackBoxes, AnAcceptedUnbalancedWordIsAnErrorOrADifference) {
  const Arguments brackets{"--alphabet", "a", "--call", "[", "--return", "]"};
  const Arguments careless = serving("[[ $word == a || $word == 'a]' ]] && echo 1 || echo 0");
  EXPECT_THAT(scratch.hypersafe(Arguments{"learn", "--cache", "answers"} + brackets + careless).errors,
              HasSubstr("do not balance\nnote: the query was: a ]"));
  const Ran ran = scratch.hypersafe(Arguments{"diff", "--json"} + brackets + careless +
                                    serving("[[ $word == a ]] && echo 1 || echo 0", "strict.sh"));
  EXPECT_EQ(ran.json()["word"], Json({"a", "]"}));
}

TEST_F(BlackBoxes, NoDifferenceIsUnknownUnlessABoundIsStated) {
  const Arguments both = serving(ends_in_b) + serving(ends_in_b);
  const Ran tested = scratch.hypersafe(Arguments{"diff", "--alphabet", "a b", "--tests", "100", "--json"} + both);
  EXPECT_EQ(tested.status, 3);
  EXPECT_EQ(tested.json()["reason"], "hypothesis");
  const Arguments by_wp{"diff", "--alphabet", "a b", "--oracle", "wp"};
  EXPECT_EQ(scratch.hypersafe(by_wp + both).status, 3);
  const Ran bounded = scratch.hypersafe(by_wp + Arguments{"--extra-states", "2"} + both);
  EXPECT_EQ(bounded.status, 0);
  EXPECT_THAT(bounded.output, HasSubstr("exact if the black box has at most 4 states"));
}

TEST_F(BlackBoxes, CheckFindsTheLoginLeak) {
  const Arguments check = Arguments{"check",      source_file("models/learning/login.hq"), "--kind",  "mealy",
                                    "--alphabet", "alice nobody guess password",           "--tests", "500",
                                    "--json"} +
                          example("login.py");
  const Ran leaky = scratch.hypersafe(check);
  EXPECT_EQ(leaky.status, 1);
  EXPECT_EQ(leaky.result()["traces"]["A"].size(), 4U);
  const Ran mended = scratch.hypersafe(check + Arguments{"--lock-all"});
  EXPECT_EQ(mended.status, 3);
  EXPECT_EQ(mended.result()["reason"], "hypothesis");
}

TEST_F(BlackBoxes, CheckRefinesTheModelWhenTheProgramDisagreesWithACounterexample) {
  // The first hypothesis rejects everything, passes these few tests, and violates the spec.
  const std::string spec = scratch.write("s.hq", "forall A. G (input[A] = b) -> X X X X accepting[A]");
  const Ran ran = scratch.hypersafe(
      Arguments{"check", spec, "--alphabet", "a b", "--oracle", "wp", "--extra-states", "0", "--json"} +
      serving("[[ $word == bbbb* ]] && echo 1 || echo 0"));
  EXPECT_EQ(ran.result()["verdict"], "holds");
  EXPECT_GE(ran.json()["learned"]["states"], 5);
}

TEST_F(BlackBoxes, CheckRunsALoopOnTheProgram) {
  const std::string spec = scratch.write("s.hq", "forall A. F accepting[A]");
  const Ran ran =
      scratch.hypersafe(Arguments{"check", spec, "--alphabet", "a", "--oracle", "wp", "--extra-states", "2", "--json"} +
                        serving("echo $((${#word} >= 20))"));
  EXPECT_EQ(ran.result()["verdict"], "holds");
  EXPECT_EQ(ran.json()["learned"]["states"], 21);
}

TEST_F(BlackBoxes, AnyParserServesByItsExitStatus) {
  const Ran ran = scratch.hypersafe({"learn", "--alphabet", "ab", "--symbol", "$(x) ", "--per-word", "--separator", ",",
                                     "--tests", "30", "--json", "--", "grep", "-qxF", "--", "ab,$(x) "});
  EXPECT_EQ(ran.json()["states"], 4);
}

TEST_F(BlackBoxes, WarnsOfAProgramThatRejectsEverything) {
  const Ran ran =
      scratch.hypersafe({"learn", "--alphabet", "a", "--per-word", "--oracle", "wp", "--", "grep", "a", "missing"});
  EXPECT_THAT(ran.errors, ::testing::ContainsRegex("accepted none of.*grep: missing"));
}

TEST_F(BlackBoxes, AFaultNamesItsQueryKeepsTheAnswersAndLeavesNoChild) {
  const std::vector<std::pair<std::string, std::string>> faults{
      {"sleep 1000", "gave no answer within 1 s"},
      {"echo oh no >&2; kill -SEGV $$", "was killed by signal 11"},
      {"exit 0", "exited with status 0 before it answered"},
      {"echo maybe; continue", "answered \"maybe\", and not 1 or 0"},
      {"cat <<< $'1\\n1'; continue", "more than one line"},
      {"cat /dev/zero", "more than the limit"},
  };
  for (const auto& [fault, message] : faults) {
    SCOPED_TRACE(fault);
    std::filesystem::remove(scratch.path() / "answers");
    const Arguments box =
        serving("if [[ $word == bab && -e " + scratch.write("broken", "") +
                " ]]; then sleep 1000 & echo $! > helper; echo $$ > self; " + fault + "; fi; " + ends_in_b);
    const Ran failed = scratch.hypersafe(
        learn + Arguments{"--query-timeout", fault.starts_with("sleep") ? "1" : "60", "-o", "m.dot"} + box);
    EXPECT_EQ(failed.status, 2);
    EXPECT_THAT(failed.errors, HasSubstr(message));
    EXPECT_THAT(failed.errors, HasSubstr("the query was: b a b\n"));
    EXPECT_THAT(failed.errors, HasSubstr("for the next run with --cache answers"));
    EXPECT_TRUE(is_gone("self") && is_gone("helper"));
    EXPECT_FALSE(std::filesystem::exists(scratch.path() / "m.dot"));
    std::filesystem::remove(scratch.path() / "broken");
    const Json resumed = scratch.hypersafe(learn + Arguments{"--json"} + box).json();
    EXPECT_EQ(resumed["states"], 2);
    EXPECT_GT(resumed["cached_answers"], 3);
  }
}

TEST_F(BlackBoxes, ACrashIsNoRejection) {
  for (const char* script : {"kill -ABRT $$", "no-such-parser"}) {
    const Ran ran = scratch.hypersafe(learn + Arguments{"--per-word", "--", "sh", "-c", script});
    EXPECT_EQ(ran.status, 2);
    EXPECT_THAT(ran.errors, HasSubstr("the query was: (the empty word)"));
  }
}

TEST_F(BlackBoxes, CatchesAProgramThatAnswersInTwoWays) {
  EXPECT_THAT(scratch.hypersafe(learn + serving("echo $((RANDOM % 2))")).errors,
              HasSubstr("in two ways\nnote: the query was"));
  const Arguments counting = serving("n=$((n + 1)); echo \"${line//[ab]/$n}\"", "counting.sh");
  EXPECT_THAT(scratch.hypersafe(learn + Arguments{"--kind", "mealy"} + counting).errors,
              HasSubstr("in two ways\nnote: the query was: a\n"));
}

TEST_F(BlackBoxes, AMealyMachineMustGiveAnOutputPerInput) {
  EXPECT_THAT(scratch.hypersafe(learn + Arguments{"--kind", "mealy"} + serving("echo x")).errors,
              HasSubstr("must be 2, not 1"));
}

TEST_F(BlackBoxes, ASecondRunAsksNothingNewUnlessTheProgramHasChanged) {
  const Arguments command = learn + Arguments{"--json"} + serving(ends_in_b);
  scratch.hypersafe(command);
  const Json again = scratch.hypersafe(command).json();
  EXPECT_EQ(again["membership_queries"], 0);
  serving("echo 0");
  EXPECT_THAT(scratch.hypersafe(command).errors, HasSubstr("remove the --cache file"));
  scratch.write("answers", "my notes");
  EXPECT_THAT(scratch.hypersafe(command).errors, HasSubstr("not a cache"));
  EXPECT_EQ(scratch.read("answers"), "my notes");
}

TEST_F(BlackBoxes, AnInterruptKeepsTheAnswersEvenWithoutACacheFile) {
  const Arguments box =
      serving("if [[ $word == bab ]]; then echo $$ > self; kill -INT $PPID; sleep 1000; fi; " + ends_in_b);
  const Ran ran = scratch.run(
      Arguments{"env", "TMPDIR=" + scratch.path().string(), HYPERSAFE_PROGRAM, "learn", "--alphabet", "a b", "--json"} +
      box);
  EXPECT_EQ(ran.status, 3);
  EXPECT_EQ(ran.json()["reason"], "interrupted");
  EXPECT_THAT(ran.errors, HasSubstr("--cache " + (scratch.path() / "hypersafe-answers-").string()));
  EXPECT_TRUE(is_gone("self"));
}

TEST_F(BlackBoxes, GivesUpOnAProgramThatIsNotFinite) {
  const Ran ran = scratch.hypersafe(learn + Arguments{"--max-states", "8", "--json"} +
                                    serving("a=${word//b}; echo $((2 * ${#a} == ${#word}))"));
  EXPECT_EQ(ran.status, 3);
  EXPECT_EQ(ran.json()["reason"], "states");
}

TEST_F(BlackBoxes, RefusesOptionsThatDoNotFit) {
  const std::vector<std::pair<Arguments, std::string>> cases{
      {{"learn"}, "give one black box"},
      {{"learn", "--", "cat"}, "name the inputs"},
      {{"learn", "--alphabet", "a,b", "--", "cat"}, "spaces separate"},
      {{"learn", "--alphabet", "a", "--", "no-such-program"}, "not on PATH"},
      {{"learn", "--alphabet", "a", "--oracle", "perfect", "--", "cat"}, "only for `learn --from`"},
      {{"learn", "--alphabet", "a", "--show-table", "--", "cat"}, "is for --algorithm lstar"},
      {{"learn", "--alphabet", "a", "--example", "aa", "--", "cat"}, "'aa' is not an input"},
      {{"learn", "--call", "|", "--return", "|", "--", "cat"}, "both a call and a return"},
      {{"diff", "--alphabet", "a", "--", "cat"}, "give two things"},
      {{"check", "m.smv", "--seed", "1"}, "--seed is for a black box"},
  };
  for (const auto& [arguments, message] : cases) {
    const Ran ran = scratch.hypersafe(arguments);
    EXPECT_EQ(ran.status, 2);
    EXPECT_THAT(ran.errors, HasSubstr(message));
  }
}

}  // namespace
}  // namespace hypersafe::testing
