#include <fmt/core.h>

#include "support/program.hpp"

namespace hypersafe::testing {
namespace {

class Views : public ::testing::Test, protected Scratch {
 protected:
  const std::string light_ = source_file("models/traffic_light.smv");
  const std::string earlier_ = source_file("specs/earlier_press.hq");

  std::string save(const std::string& model, const std::string& spec) const {
    return write("saved.json", hypersafe({"check", model, spec, "--json"}).output);
  }
};

TEST_F(Views, AReplayedCounterexampleStandsUntilTheModelOrTheSpecChanges) {
  const std::string saved = save(light_, earlier_);
  EXPECT_EQ(hypersafe({"replay", light_, earlier_, saved}).status, 1);
  const Ran fixed = hypersafe({"replay", source_file("models/traffic_light_fixed.smv"), earlier_, saved});
  EXPECT_EQ(fixed.status, 0);
  EXPECT_THAT(fixed.output, HasSubstr("step 3 cannot follow step 2"));
  const Ran met = hypersafe({"replay", light_, write("weak.hq", "forall A. forall B. color[A] = color[B]"), saved});
  EXPECT_EQ(met.status, 0);
  EXPECT_THAT(met.output, HasSubstr("the formula is now met"));
}

TEST_F(Views, EveryKindOfSavedWitnessReplays) {
  for (const char* spec :
       {"forall A. G F color[A] = green",
        "forall A. exists B. G (color[A] = green -> Y Y !pressed[B] & !pressed[B] & FALSE)",
        "forall A. exists B. F (color[A] = green & pressed[B])",
        "forall A. forall B. G (color[A] = red) -> G same(pressed)[A, B]",
        "forall A. exists B. forall C. G (color[A] = color[B] & (color[C] = red | color[B] = green))"}) {
    EXPECT_EQ(hypersafe({"replay", light_, write("s.hq", spec), save(light_, write("s.hq", spec))}).status, 1) << spec;
  }
}

TEST_F(Views, RunsOfDifferentSpeedAreSavedWholeAndCutAnew) {
  const std::string model = source_file("tests/cases/aligned/may_hang.smv");
  const std::string spec = source_file("tests/cases/aligned/same_outputs.hq");
  const Ran ran = hypersafe({"check", model, spec, "--json", "--vcd", "w.vcd", "--html", "p.html"});
  EXPECT_EQ(ran.result()["traces"]["A"].size(), 2U);
  EXPECT_EQ(ran.result()["runs"]["A"]["read"], Json({0, 2}));
  EXPECT_EQ(ran.result()["runs"]["A"]["steps"][1]["print"], false);
  EXPECT_THAT(read("w.vcd"), HasSubstr("hypersafe_waits"));
  EXPECT_THAT(read("p.html"), HasSubstr(R"(data-step="1" class="silent)"));
  const std::string saved = write("saved.json", ran.output);
  EXPECT_EQ(hypersafe({"replay", model, spec, saved}).status, 1);
  const std::string first_steps = write("s.hq", "forall A at (pc < 2). forall B at (pc < 2). X same(print)[A, B]");
  EXPECT_EQ(hypersafe({"replay", model, first_steps, saved}).status, 0);
}

TEST_F(Views, APathThatExplainsCtlIsSavedShownAndReplayed) {
  const std::string model =
      "MODULE main VAR s : 0..2; ASSIGN init(s) := 0; next(s) := s = 2 ? {} : s + 1; SPEC AG EF s = 0";
  const std::string stuck = write("stuck.smv", fmt::format(fmt::runtime(model), "2"));
  const Ran ran = hypersafe({"check", stuck, "--json", "--html", "p.html"});
  EXPECT_EQ(ran.result()["kind"], "ctl");
  EXPECT_EQ(ran.result()["shows"], Json::parse(R"([{"from":1,"to":1,"subformula":"EF s = 0","value":false}])"));
  EXPECT_THAT(read("p.html"), HasSubstr("So no path from there reaches this:"));
  const std::string saved = write("saved.json", ran.output);
  EXPECT_EQ(hypersafe({"replay", stuck, saved}).status, 1);
  EXPECT_EQ(hypersafe({"replay", write("round.smv", fmt::format(fmt::runtime(model), "0")), saved}).status, 0);
  EXPECT_EQ(hypersafe({"graph", stuck, "--property", "1"}).status, 0);
  EXPECT_EQ(hypersafe({"compose", stuck, "-o", "c.aig"}).status, 2);
}

TEST_F(Views, ItfHasTheTypesThatApalacheNeedsAndIsNoSavedResult) {
  const std::string model =
      write("m.smv", "MODULE main VAR a : array 0..0 of {1, x}; a_0 : 0..1; b : boolean; INVARSPEC b & a[0] = x");
  const Ran ran = hypersafe({"check", model, "--itf"});
  EXPECT_EQ(ran.json()["#meta"]["varTypes"], Json({{"A", "{ a_0: Str, a_0_: Int, b: Bool }"}}));
  EXPECT_TRUE(ran.json()["states"][0]["A"]["a_0"].is_string());
  EXPECT_THAT(hypersafe({"replay", model, write("t.json", ran.output)}).errors, HasSubstr("is an ITF file"));
  EXPECT_THAT(hypersafe({"replay", model, write("t.json", "{}")}).errors, Not(HasSubstr("exception")));
  EXPECT_THAT(hypersafe({model}).errors, HasSubstr("write: hypersafe check " + model));
}

TEST_F(Views, AReplayedPrefixMustStillBeAbleToGoOn) {
  const std::string model = "MODULE main VAR x : 0..3; ASSIGN init(x) := 0; next(x) := x = 2 ? {} : min(x + 1, 3);";
  const std::string spec = write("s.hq", "forall A. G x[A] != 3 -> G x[A] != 1");
  const std::string saved = save(write("m.smv", fmt::format(fmt::runtime(model), "2")), spec);
  EXPECT_EQ(hypersafe({"replay", write("m.smv", fmt::format(fmt::runtime(model), "0")), spec, saved}).status, 1);
  EXPECT_EQ(hypersafe({"replay", write("m.smv", fmt::format(fmt::runtime(model), "3")), spec, saved}).status, 0);
}

TEST_F(Views, ADamagedSavedResultIsRefused) {
  const std::string good = read(save(light_, earlier_));
  for (const std::string& text :
       {good.substr(0, 100), std::string("[]"), std::string(R"({"schema":2,"results":[]})"),
        std::string(R"({"schema":1,"results":[{"name":"1","traces":{"A":[],"B":[]}}]})"),
        std::string(R"({"schema":1,"results":[{"name":"1","loop":7,"traces":{"A":[{}],"B":[{}]}}]})")}) {
    EXPECT_EQ(hypersafe({"replay", light_, earlier_, write("bad.json", text)}).status, 2) << text;
  }
}

TEST_F(Views, TheCauseIsTheSmallestSetOfDifferences) {
  // Two keys open the door together, and the master key opens it alone.
  write("m.smv",
        "MODULE main IVAR master : boolean; a : boolean; b : boolean; noise : 0..3; VAR open : boolean; seen : 0..3;\n"
        "ASSIGN init(open) := FALSE; next(open) := (a & b & seen = 0) | (master & noise = 3); next(seen) := noise;");
  const Json cause =
      hypersafe({"check", "m.smv",
                 write("s.hq", "forall A. forall B. G !(a[A] | b[A] | noise[A] != 3) -> G same(open)[A, B]"), "--json"})
          .result()["cause"];
  EXPECT_EQ(cause["smallest"], true);
  EXPECT_EQ(cause["differences"], Json::parse(R"([{"name": "master", "step": 0, "kind": "input"}])"));
}

TEST_F(Views, AFaultEndsARandomSimulationAfterTheRunThatReachesIt) {
  const Ran ran = hypersafe(
      {"simulate", write("m.smv", "MODULE main VAR x : 0..2; ASSIGN init(x) := 0; next(x) := x + 1;"), "--seed", "1"});
  EXPECT_EQ(ran.status, 2);
  EXPECT_THAT(ran.output, HasSubstr("2  |  2*"));
  EXPECT_THAT(ran.errors, HasSubstr("cannot take the value 3"));
}

TEST_F(Views, ASpecSaysThatItLeavesOutTheSpecsOfTheModel) {
  const Ran ran =
      hypersafe({"check", write("m.smv", "MODULE main VAR x : boolean; INVARSPEC x"), write("s.hq", "forall A. TRUE")});
  EXPECT_EQ(ran.status, 0);
  EXPECT_THAT(ran.errors, HasSubstr("m.smv has specs of its own"));
}

TEST_F(Views, GraphvizAcceptsEveryGraph) {
  for (const char* subject : {"model", "monitor", "product"}) {
    for (const std::string& spec : {earlier_, source_file("models/tutorial/eventually_green.hq")}) {
      const Ran ran = hypersafe({"graph", light_, spec, "--show", subject});
      EXPECT_THAT(ran.output, HasSubstr("penwidth=3")) << subject;
      const Ran drawn = run({"dot", "-Tsvg"}, ran.output);
      EXPECT_EQ(drawn.status, 0);
      EXPECT_EQ(drawn.errors, "");
    }
  }
  EXPECT_THAT(hypersafe({"graph", light_, "--format", "svg"}).output, HasSubstr("color = green</text>"));
  EXPECT_THAT(hypersafe({"graph", light_, earlier_, "--format", "mermaid"}).output, HasSubstr("==>"));
}

TEST_F(Views, ALargeGraphIsRefusedUnlessOnlyAPartIsAskedFor) {
  const Arguments large{"graph", source_file("models/password.smv"), source_file("specs/constant_time.hq")};
  EXPECT_THAT(hypersafe(large).errors, HasSubstr("--around"));
  EXPECT_THAT(hypersafe({large[0], large[1], large[2], "--around", "1"}).output, HasSubstr("violated"));
}

TEST_F(Views, NamesStayText) {
  const std::string name = "</script><b>&lt;'\\n $end 信号";
  write("c.aag", fmt::format("aag 2 1 1 0 0\n2\n4 2\ni0 {0}\"\nl0 {0}\n", name));
  write("s.hq", fmt::format("forall A. forall B. G \"{0}\"[A] = \"{0}\"[B]", name));
  ASSERT_EQ(hypersafe({"check", "c.aag", "s.hq", "--html", "p.html", "--vcd", "w.vcd"}).status, 1);
  EXPECT_EQ(read("p.html").find("</script>"), read("p.html").rfind("</script>"));
  EXPECT_THAT(read("p.html"), Not(HasSubstr("<b>")));
  EXPECT_THAT(read("w.vcd"), HasSubstr(" \\</script><b>&lt;'\\n__end_信号 $end\n"));
  EXPECT_THAT(hypersafe({"graph", "c.aag", "--format", "svg"}).output,
              HasSubstr("&lt;/script&gt;&lt;b&gt;&amp;lt;&#39;\\n $end 信号&quot;"));
  EXPECT_THAT(hypersafe({"graph", "c.aag", "--format", "mermaid"}).output,
              HasSubstr("#60;/script#62;#60;b#62;#38;lt#59;#39;#92;n #36;end 信号#34;"));
}

TEST_F(Views, WaveformsAndItfHoldTheTraces) {
  const std::string model = source_file("models/library/filter_summing.smv");
  const Json itf = hypersafe({"check", model, source_file("specs/robustness.hq"), "--vcd", "w.vcd", "--itf"}).json();
  EXPECT_EQ(itf["vars"], Json({"A", "B"}));
  EXPECT_EQ(itf["states"][2]["B"]["level"]["#bigint"], "2");
  EXPECT_THAT(read("w.vcd"), ::testing::AllOf(HasSubstr("$scope module B $end\n$var integer 64 c reading $end"),
                                              HasSubstr("#2\nb0 c\nb10 d\n")));
}

TEST_F(Views, AnUnwritableOutputKeepsTheVerdictAndLeavesNoFile) {
  for (const char* target : {"missing/page.html", "/dev/full"}) {
    const Ran ran = hypersafe({"check", light_, earlier_, "--html", target});
    EXPECT_THAT(ran.output, HasSubstr("violated"));
    EXPECT_THAT(ran.errors, HasSubstr(fmt::format("cannot write {}", target)));
    EXPECT_EQ(ran.status, 2);
  }
  EXPECT_TRUE(std::filesystem::is_empty(path()));
}

TEST_F(Views, WithoutGraphvizThePageHasAllButTheGraphs) {
  EXPECT_EQ(run({"env", "PATH=/nowhere", HYPERSAFE_PROGRAM, "check", light_, earlier_, "--html", "p.html"}).status, 1);
  EXPECT_THAT(read("p.html"), ::testing::AllOf(HasSubstr("timeline"), HasSubstr("graphviz"), Not(HasSubstr("<svg"))));
}

TEST_F(Views, ASimulationFollowsItsSeedOrItsPrompt) {
  const Arguments seeded{"simulate", source_file("models/library/filter_summing.smv"), "--seed", "7", "--steps", "9",
                         "--json"};
  EXPECT_EQ(hypersafe(seeded).json()["traces"]["A"].size(), 10U);
  EXPECT_EQ(hypersafe(seeded).output, hypersafe(seeded).output);
  const Ran typed =
      hypersafe({"simulate", light_, earlier_}, "1\n1\n2\n1\nnonsense\n1\npressed=TRUE\nb\n2\n1\ncolor=green\n");
  EXPECT_THAT(typed.output,
              ::testing::AllOf(HasSubstr("none of the choices"), HasSubstr("These runs violate the formula")));
}

TEST_F(Views, SavedRunsArePlayed) {
  EXPECT_EQ(hypersafe({"simulate", light_, "--play", save(light_, earlier_)}).status, 0);
  const Ran wrong = hypersafe(
      {"simulate", light_, "--play", write("t.json", R"({"schema":1,"tests":[{"steps":[{},{"color":"green"}]}]})")});
  EXPECT_EQ(wrong.status, 1);
  EXPECT_THAT(wrong.output, HasSubstr("'color' can be red there, but not green"));
}

}  // namespace
}  // namespace hypersafe::testing
