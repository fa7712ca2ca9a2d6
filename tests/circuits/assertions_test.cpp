#include <fmt/format.h>

#include "check/joint_proof.hpp"
#include "query/query.hpp"
#include "support/loaded.hpp"
#include "support/naive_sva.hpp"
#include "support/program.hpp"
#include "support/random_problems.hpp"

namespace hypersafe::testing {
namespace {

class Assertions : public ::testing::Test, protected Scratch {
 protected:
  void SetUp() override { SKIP_WITHOUT("slang"); }

  static SvaWord random_word(Dice& dice) {
    SvaWord word{std::vector<unsigned>(1 + dice.below(6))};
    for (unsigned& letter : word.letters) {
      letter = dice.below(8);
      if (dice.one_in(2)) letter |= dice.below(8);
    }
    word.loop = dice.below(word.letters.size());
    return word;
  }

  /// The design has just this one run.
  static std::string design_of(const SvaWord& word, const std::string& claims) {
    return fmt::format(
        "module top(input clk); logic [2:0] at = 0; localparam logic [2:0] LETTERS [{}] = '{{{}}}; wire a, b, c;\n"
        "assign {{c, b, a}} = LETTERS[at]; always @(posedge clk) at <= at == {} ? {} : at + 1;\n"
        "default clocking @(posedge clk); endclocking\n{}endmodule\n",
        word.letters.size(), fmt::join(word.letters, ", "), word.letters.size() - 1, word.loop, claims);
  }

  static std::size_t attempts_that_hold(const Sva& property, const SvaWord& word, std::size_t attempts, bool is_cover) {
    std::size_t count = 0;
    for (std::size_t start = 0; start < attempts; ++start) count += property.holds(word.from(start), is_cover) ? 1 : 0;
    return count;
  }

  Json check(const std::string& design, Arguments options = {}) const {
    options.insert(options.begin(), {"check", write("top.sv", design), "--json"});
    return hypersafe(options).json();
  }
};

TEST_F(Assertions, AssertionsAndCoversAgreeWithAnnexF) {
  std::map<std::string, unsigned> verdicts;
  for (unsigned seed = 0; seed < std::max(seeds(55), 3U) && !HasFailure(); ++seed) {
    Dice dice(seed);
    const SvaWord word = random_word(dice);
    std::string claims;
    std::map<std::string, std::pair<Sva, bool>> expected;
    for (unsigned number = 0; number < 40; ++number) {
      const Sva property = random_property(dice, dice.below(4));
      const bool is_cover = dice.one_in(4);
      const bool is_initial = dice.one_in(2);
      const std::size_t attempts = is_initial ? 1 : word.letters.size();
      const std::size_t held = attempts_that_hold(property, word, attempts, is_cover);
      claims += fmt::format("{}p{}: {} property ({});\n", is_initial ? "initial " : "", number,
                            is_cover ? "cover" : "assert", property.text());
      expected[fmt::format("p{}", number)] = {property, is_cover ? held != 0 : held == attempts};
    }
    const std::string design = design_of(word, claims);
    // One engine is faster than all, but the explicit one would try each combination of a monitor's guesses.
    const Json output = check(design, {"--cover", "--engine", seed % 4 == 0 ? "auto" : "bdd"});
    ASSERT_EQ(output["results"].size(), expected.size()) << output << '\n' << design;
    for (const Json& result : output["results"]) {
      SCOPED_TRACE(fmt::format("seed {}: {}{}", seed, design_of(word, ""), result["formula"].dump()));
      const auto& [property, holds] = expected.at(result["name"]);
      EXPECT_EQ(result["verdict"], holds ? "holds" : "violated") << result["notes"];
      ++verdicts[result["verdict"]];
      if (!result.contains("attempt") || result["attempt"]["end"].is_null()) continue;
      EXPECT_EQ(property.holds(word.from(result["attempt"]["start"]), result["kind"] == "cover"), holds);
    }
  }
  EXPECT_GT(std::min(verdicts["holds"], verdicts["violated"]), 20);
}

TEST_F(Assertions, AnAssumptionKeepsJustTheRunsOfAnnexF) {
  std::set<bool> outcomes;
  for (unsigned seed = 0; seed < std::max(seeds(300), 12U) && !HasFailure(); ++seed) {
    Dice dice(1000 + seed);
    const SvaWord word = random_word(dice);
    const Sva property = random_property(dice, 1 + dice.below(3));
    const std::string design =
        design_of(word, "assume property (" + property.text() + ");\nassert property (s_eventually 0);\n");
    const bool is_kept = attempts_that_hold(property, word, word.letters.size(), false) == word.letters.size();
    const Json result = check(design, {"--engine", "bdd"})["results"][0];
    EXPECT_EQ(is_kept ? result["verdict"] : result["reason"], is_kept ? "violated" : "no_traces") << design;
    outcomes.insert(is_kept);
  }
  EXPECT_EQ(outcomes.size(), 2);
}

TEST_F(Assertions, PropertiesThatAreProvedTogetherGetTheVerdictsOfTheExplicitEngine) {
  std::set<std::string> methods;
  for (unsigned seed = 0; seed < std::max(seeds(40), 4U) && !HasFailure(); ++seed) {
    Dice dice(seed);
    const auto bit = [&] {
      return dice.any_of({"", "!"}) + dice.any_of({"r[0]", "r[1]", "r[2]", "r[3]", "r[4]", "r[0]", "in"});
    };
    std::string design = "module top(input clk, in); logic [4:0] r = 0; always @(posedge clk) begin\n";
    for (unsigned index = 0; index < 5; ++index)
      design += fmt::format("r[{}] <= ", index) + bit() + " & " + bit() + ";\n";
    design += "end\n" + (dice.one_in(3) ? "assume property (@(posedge clk) " + bit() + " |=> in);\n" : std::string());
    for (unsigned index = 0; index < 12; ++index)
      design += "assert property (@(posedge clk) " + bit() + " && " + bit() + dice.any_of({" |-> ", " |=> "}) + bit() +
                ");\n";
    const Json together = check(design + "endmodule")["results"];
    const Json alone = check(design + "endmodule", {"--engine", "explicit"})["results"];
    ASSERT_EQ(together.size(), 12);
    for (std::size_t index = 0; index < together.size(); ++index) {
      EXPECT_EQ(together[index]["verdict"], alone[index]["verdict"]) << design << index;
      methods.insert(together[index]["method"].get<std::string>().substr(0, sizeof "1-induction" - 1));
    }
  }
  EXPECT_THAT(methods, ::testing::Contains("1-induction"));
}

TEST_F(Assertions, ACounterForOneAttemptAgreesWithARegisterForEachState) {
  std::set<std::string> verdicts;
  for (unsigned seed = 0; seed < std::max(seeds(12), 2U) && !HasFailure(); ++seed) {
    Dice dice(seed);
    const auto signal = [&] { return dice.any_of({"a", "b", "c", "!a", "(a || b)", "1"}); };
    std::string claims;
    for (unsigned number = 0; number < 10; ++number) {
      const std::string length = std::to_string(66 + dice.below(8));
      const std::string wait =
          dice.any_of({"##" + length + ' ' + signal(), "##[2:" + length + "] " + signal() + " && at == 5",
                       signal() + "[->" + length + "] ##1 " + signal(), "always [1:" + length + "] " + signal(),
                       "(1 ##1 " + signal() + ")[*" + length + "]"});
      claims += "assert property (" + signal() + " |-> (" + wait + ") and nexttime (a || b || c));\n";
    }
    // Only a design with as many bits as the monitor has states gets a register for each.
    const SvaWord word = random_word(dice);
    const Json counted = check(design_of(word, claims))["results"];
    const Json listed = check(design_of(word, "logic [999:0] spare = 0;\n" + claims))["results"];
    ASSERT_EQ(counted.size(), 10);
    for (std::size_t index = 0; index < counted.size(); ++index) {
      for (const char* const key : {"verdict", "vacuous", "attempt"})
        EXPECT_EQ(counted[index].value(key, Json()), listed[index].value(key, Json()))
            << design_of(word, claims) << index;
      verdicts.insert(counted[index]["verdict"].get<std::string>());
    }
  }
  EXPECT_EQ(verdicts.size(), 2);
}

TEST_F(Assertions, AFailureNamesItsInstanceItsAttemptAndItsPart) {
  const std::string design =
      "module watch(input clk, req, ack); soon: assert property (@(posedge clk) req |=> !req and ##[1:2] ack); "
      "endmodule\n"
      "module top(input clk); logic [2:0] n = 0; always @(posedge clk) n <= n + 1; watch w(clk, n == 2, n == 7);\n"
      "idle: assert property (@(posedge clk) n == 1 ##1 n == 3 |-> 0); endmodule";
  const Json results = check(design)["results"];
  EXPECT_EQ(results[0]["name"], "w.soon");
  EXPECT_EQ(results[0]["attempt"], Json::parse(R"({"start": 2, "end": 5, "part": "##[1:2] ack"})"));
  EXPECT_EQ(results[1]["vacuous"], true);
  EXPECT_THAT(hypersafe({"check", "top.sv"}).output,
              ::testing::EndsWith("2 properties: 1 violated, 1 holds (1 vacuously).\n"));
}

TEST_F(Assertions, AFailureGivesThePastValuesAsWords) {
  write("top.sv",
        "`define STILL(x) $stable(x)\nmodule top(input clk); logic [3:0] n = 9; always @(posedge clk) n <= n + 1;\n"
        "assert property (@(posedge clk) ##2 n == $past(n, 2) || `STILL(n)); endmodule");
  const std::string output = hypersafe({"check", "top.sv"}).output;
  EXPECT_THAT(output,
              ::testing::AllOf(::testing::HasSubstr("$past(n, 2) = 0x9"), ::testing::HasSubstr("$past(n) = 0xa"),
                               ::testing::Not(::testing::HasSubstr("$past["))));
}

TEST_F(Assertions, ACertificateHasTheLemmasOfAJointProof) {
  const Arguments question{source_file("tests/cases/assertions/fifo_lemmas.v"), "--property", "in_order"};
  ASSERT_EQ(hypersafe({"check", question[0], question[1], question[2], "--certificate", "w.aag"}).status, 0);
  ASSERT_EQ(hypersafe({"compose", question[0], question[1], question[2], "-o", "c.aag"}).status, 0);
  const std::vector<std::string> header = split(read("c.aag"), ' ');
  const std::vector<std::string> lines = split(read("w.aag"), '\n');
  EXPECT_EQ(
      std::count_if(lines.begin(), lines.end(), [](const std::string& line) { return line.find(" = ") != line.npos; }),
      std::stol(header.at(2)) + std::stol(header.at(3)));
}

TEST_F(Assertions, AHardPropertyDoesNotStarveTheEasyOnesAfterIt) {
  write("m.smv",
        "MODULE main VAR x : unsigned word[62]; b : boolean; ASSIGN init(x) := 0ud62_1; init(b) := FALSE; next(b) := "
        "!b;\n"
        "next(x) := x * 0ud62_6364136223846793 + 0ud62_1442695040888963;\n"
        "INVARSPEC x != 0ud62_7 LTLSPEC G F b LTLSPEC G b");
  const Ran ran = hypersafe({"check", "m.smv", "--timeout", "8"});
  EXPECT_EQ(ran.status, 1);
  EXPECT_THAT(ran.output, ::testing::ContainsRegex("holds: LTLSPEC 2.*violated: LTLSPEC 3"));
}

TEST(JointProofs, ARelationalInvariantIsALemmaForPropertiesWithItsPremises) {
  Context context;
  const Budget budget;
  const auto file = [](const char* ending) { return File{source_file("tests/cases/assertions/relational.") + ending}; };
  const query::Query query(context, query::load_sources(std::array{file("smv")}, {}), {SpecQuestion{file("hq")}},
                           budget);
  const std::span<const query::Obligations> properties = query.properties();
  for (const std::size_t count : {1, 2}) {
    check::Session session(context, {}, budget);
    for (const check::Family& family : check::families_of(context.exprs, properties.first(count)))
      check::prove_together(session, family, {}, budget);
    EXPECT_EQ(session.joint_proofs.contains(&properties[1].usual.problem), count == 2);
    EXPECT_TRUE(count == 1 || session.joint_proofs.contains(&properties[0].usual.problem));
  }
}

}  // namespace
}  // namespace hypersafe::testing
