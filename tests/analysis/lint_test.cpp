#include <fmt/core.h>

#include "support/program.hpp"

namespace hypersafe::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

Json linted(const std::string& model, const std::string& spec = "") {
  const Scratch scratch;
  Arguments arguments{"lint", "--json", scratch.write("m.smv", model)};
  if (!spec.empty()) arguments.push_back(scratch.write("s.hq", spec));
  const Ran ran = scratch.hypersafe(arguments);
  EXPECT_LT(ran.status, 2) << ran.errors;
  EXPECT_EQ(ran.status == 0, ran.json()["findings"].empty());
  return ran.json();
}

/// As "line kind", with a question mark if it is only possible.
std::vector<std::string> kinds_in(const Json& lint) {
  std::vector<std::string> kinds;
  for (const Json& finding : lint["findings"]) {
    kinds.push_back(fmt::format("{} {}{}", finding["line"].get<int>(), finding["kind"].get<std::string>(),
                                finding["certainty"] == "certain" ? "" : "?"));
  }
  return kinds;
}

TEST(Lint, InfersSetsRangesAndDefines) {
  const Json lint = linted(R"(MODULE main
    VAR count : 0..255; even : 0..9; big : integer; s : {on, off, lost}; a : array 0..1 of 0..9;
    DEFINE twice := 2 * count; small := count < 3 ? count : 0;
    ASSIGN init(count) := 0; next(count) := count = 7 ? 0 : count + 1;
      init(even) := 0; next(even) := (even + 2) mod 6;
      init(big) := -5; next(big) := big = 100000 ? -5 : big + 1;
      init(s) := on; next(s) := s = on ? off : on;
      a[0] := small; a[1] := 5;)");
  EXPECT_EQ(lint["signatures"], Json::parse(R"({"count": "0..7", "even": "{0, 2, 4}", "big": "-5..100000",
    "s": "{on, off}", "a[0]": "0..2", "a[1]": "5..5", "twice": "{0, 2, 4, 6, 8, 10, 12, 14}", "small": "0..2"})"));
}

TEST(Lint, PrintsOneSignaturePerDistinctInstantiation) {
  const Scratch scratch;
  const Ran ran = scratch.hypersafe({"lint", scratch.write("m.smv", R"(
    MODULE counter(limit) VAR n : integer; ASSIGN init(n) := 0; next(n) := n < limit ? n + 1 : 0;
    MODULE main VAR p : counter(3); q : counter(900); r : counter(3);)")});
  EXPECT_EQ(ran.status, 0);
  EXPECT_THAT(ran.output,
              HasSubstr("MODULE counter(limit)  -- as p, r\n-- parameters\n--  limit : 3..3;\nVAR\n  n : 0..3;\n"));
  EXPECT_THAT(ran.output, HasSubstr("-- as q\n-- parameters\n--  limit : 900..900;\nVAR\n  n : 0..900;\n"));
}

TEST(Lint, ItsDeclarationsCanBePastedIn) {
  const std::string rest = R"(ASSIGN init(x) := 0; next(x) := x + step; init(a[0]) := 1; next(a[0]) := a[1]; a[1] := x;
    INVAR x < 6)";
  const Scratch scratch;
  scratch.write("m.smv", "MODULE main IVAR step : 1..2; VAR x : 0..99; a : array 0..1 of 0..99;\n" + rest);
  const std::string output = scratch.hypersafe({"lint", "m.smv"}).output;
  EXPECT_THAT(output, HasSubstr("x : 0..7;"));
  scratch.write("pasted.smv", output.substr(0, output.find("\n\n")) + "\n" + rest);
  const Ran pasted = scratch.hypersafe({"states", "pasted.smv", "--json"});
  ASSERT_EQ(pasted.status, 0) << pasted.errors;
  EXPECT_EQ(pasted.json()["states"], scratch.hypersafe({"states", "m.smv", "--json"}).json()["states"]);
}

TEST(Lint, ConfirmsEachKindOfFaultWithATrace) {
  const Json lint = linted(R"(MODULE main
    VAR n : 0..3; a : array 0..2 of boolean; q : 0..9;
    ASSIGN init(n) := 0; next(n) := n + 1;
      init(q) := 0; next(q) := q + 0 * (6 / (3 - n));
    TRANS a[n] | TRUE
    TRANS case n < 3 : TRUE; esac
    DEFINE unused := 1 mod n;)");
  EXPECT_THAT(kinds_in(lint), ElementsAre("2 constant", "3 fault", "4 fault", "5 fault", "6 fault", "7 fault"));
  EXPECT_THAT(lint["findings"][1]["message"].get<std::string>(), HasSubstr("outside its range 0..3: it is 4"));
  EXPECT_EQ(lint["findings"][1]["trace"].size(), 4U);
  EXPECT_EQ(lint["findings"][5]["trace"].size(), 1U);
}

TEST(Lint, AFaultBeyondAShortSearchIsPossible) {
  EXPECT_THAT(kinds_in(linted("MODULE main VAR n : 0..1000000000;\nASSIGN init(n) := 0; next(n) := n + 1;")),
              ElementsAre("2 fault?"));
}

TEST(Lint, ASearchSettlesWhatTheSetsCannot) {
  const Json lint = linted(R"(MODULE main VAR x : 0..999; y : 0..999;
    ASSIGN init(x) := 0; init(y) := 0; next(x) := (x + 1) mod 1000;
      next(y) := case x != y : 0;
        x = 999 : 0; TRUE : y + 1; esac;)");
  EXPECT_THAT(kinds_in(lint), ElementsAre("3 dead_arm"));
}

TEST(Lint, FindsConstantAndUnreadVariablesAndVacuousSpecs) {
  const std::string model = R"(MODULE main VAR n : 0..9;
    stuck : boolean;
    idle : boolean;
    ASSIGN init(n) := 0; next(n) := (n + 1) mod 4; init(stuck) := FALSE; next(stuck) := stuck & n = 1; next(idle) := !idle;
    INVARSPEC !(n = 7)
    LTLSPEC G (n > 5 -> stuck))";
  EXPECT_THAT(kinds_in(linted(model)), ElementsAre("2 constant", "3 unread", "6 never_true"));
  const Json lint = linted(model, "forall A. forall B.\nG (n[A] + n[B] = 7 -> idle[A])");
  EXPECT_THAT(kinds_in(lint), ElementsAre("2 constant", "6 never_true", "2 never_true"));
  EXPECT_EQ(lint["findings"][2]["file"], "s.hq");
}

TEST(Lint, SparesWhatAConstraintForbidsAndWhatOneInstanceUses) {
  EXPECT_THAT(kinds_in(linted(R"(
    MODULE cell(id) VAR on : boolean; ASSIGN next(on) := case id = 1 : !on; TRUE : on; esac;
    MODULE main VAR x : 0..3; watched : boolean; p : cell(1); q : cell(2);
    DEFINE bad := x = 3;
    INVAR !bad
    TRANS case next(x) = 2 : FALSE; TRUE : TRUE; esac
    SPEC AG (watched | p.on))")),
              IsEmpty());
}

TEST(Lint, CountsRepeatsOfOneComparison) {
  std::string model = "MODULE main VAR x : 0..3; DEFINE d := FALSE";
  for (int i = 0; i < 8; ++i) model += " | x = 7";
  const Json findings = linted(model + ";")["findings"];
  ASSERT_EQ(findings.size(), 5U);
  EXPECT_EQ(findings[4]["message"], "'x = 7' can never be true (and 3 more like it)");
}

TEST(Lint, ReportsAModelWithoutStatesOnce) {
  EXPECT_THAT(kinds_in(linted("MODULE main VAR x : 0..3; ASSIGN next(x) := x = 1 ? 2 : 0; INIT x > 1 & x < 2")),
              ElementsAre("1 no_initial_state"));
}

TEST(Lint, TakesLongConjunctionsCasesAndChainsOfDefines) {
  std::string model =
      "MODULE main IVAR i : boolean; VAR x : 0..9999; y : 0..999; ASSIGN init(x) := 0; next(x) := case ";
  for (int arm = 0; arm < 10'000; ++arm) model += fmt::format("x = {} : {};\n", arm, (arm + 1) % 10'000);
  model += "esac; DEFINE d0 := x mod 2;\n";
  for (int i = 1; i < 200; ++i) model += fmt::format("d{0} := i & x > {0} ? d{1} + 1 : d{1};\n", i, i - 1);
  model += "ASSIGN init(y) := 0; next(y) := d199; INVAR y < 500";
  for (int i = 0; i < 20'000; ++i) model += fmt::format(" & x + y != {}", 10'300 + i);
  const Json lint = linted(model);
  EXPECT_EQ(lint["signatures"]["x"], "0..9999");
  EXPECT_THAT(kinds_in(lint), IsEmpty());
}

TEST(Lint, ReportsWhatNuSmvRejectsThoughItIsUnreachable) {
  SKIP_WITHOUT_CORPUS();
  for (const std::string name : {"range_unreachable", "range_invar_guard", "case_not_exhaustive",
                                 "div_zero_unreachable", "array_index_unreachable"}) {
    EXPECT_THAT(kinds_in(linted(read_bytes(corpus_file("smv/semantics/" + name + ".smv")))),
                ::testing::Contains("5 unreachable_fault"))
        << name;
  }
}

TEST(Lint, FindsNoFaultInWhatNuSmvAccepts) {
  SKIP_WITHOUT_CORPUS();
  for (const Row& row : corpus_table("smv/semantics/expected.tsv")) {
    if (row.at("result") != "accept") continue;
    EXPECT_THAT(kinds_in(linted(read_bytes(corpus_file("smv/semantics/" + row.at("file"))))),
                ::testing::Each(Not(HasSubstr("fault"))))
        << row.at("file");
  }
}

TEST(Integer, CheckAndStatesUseTheInferredRange) {
  const Scratch scratch;
  const std::string model = source_file("models/analysis/retries.smv");
  const Ran checked = scratch.hypersafe({"check", model});
  EXPECT_EQ(checked.status, 0);
  EXPECT_EQ(checked.errors, "");
  EXPECT_EQ(scratch.hypersafe({"states", model, "--json"}).json()["states"], 18);
}

TEST(Integer, ConstraintsBoundInputsAndUnassignedVariables) {
  const Json lint = linted(R"(MODULE main IVAR i : integer; VAR x : integer; INIT x = 0
    TRANS i >= 1 & i <= 3 & (x < 50 -> next(x) = x + i) & (x >= 50 -> next(x) = 0))");
  EXPECT_EQ(lint["signatures"], Json::parse(R"({"i": "1..3", "x": "0..52"})"));
  EXPECT_THAT(kinds_in(lint), IsEmpty());
}

TEST(Integer, WithoutABoundItIsNamedAndViolationsAreStillFound) {
  const Scratch scratch;
  const std::string model = "MODULE main VAR n : integer; ASSIGN init(n) := 0; next(n) := n + 1;\n";
  const Ran violated = scratch.hypersafe({"check", "--json", scratch.write("v.smv", model + "INVARSPEC n != 300")});
  EXPECT_THAT(violated.errors, HasSubstr("v.smv:1:17: warning: no upper bound was found for 'n'"));
  EXPECT_EQ(violated.result()["traces"]["A"].size(), 301U);
  EXPECT_EQ(scratch.hypersafe({"check", "--depth", "50", scratch.write("u.smv", model + "INVARSPEC n != 300")}).status,
            3);
  EXPECT_EQ(linted(model)["signatures"]["n"], "integer");
}

}  // namespace
}  // namespace hypersafe::testing
