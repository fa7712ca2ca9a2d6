#include "support/program.hpp"

namespace hypersafe::testing {
namespace {

class ShippedDesigns : public ::testing::TestWithParam<std::string> {
 protected:
  const std::string file_ = source_file("models/designs/" + GetParam() + ".smv");
  Scratch scratch_;
};

TEST_P(ShippedDesigns, HoldUntilTheirFlawIsPutIn) {
  const std::string size = GetParam() == "crdt" || GetParam() == "mix" ? "N=3" : "N=2";
  EXPECT_EQ(scratch_.hypersafe({"check", file_, "-G", size}).status, 0);
  const Ran flawed = scratch_.hypersafe({"check", file_, "-G", "FLAW=TRUE", "--json", "--html", "page.html"});
  ASSERT_EQ(flawed.status, 1) << flawed.errors;
  EXPECT_FALSE(flawed.result().at("traces").at("A").at(0).contains("N"));
  scratch_.write("saved.json", flawed.output);
  EXPECT_EQ(scratch_.hypersafe({"replay", file_, "-G", "FLAW=TRUE", "saved.json"}).status, 1);
  EXPECT_LE(split(read_bytes(file_), '\n').size(), 80U);
}

INSTANTIATE_TEST_SUITE_P(Models, ShippedDesigns,
                         ::testing::Values("crdt", "junction", "kernel", "mix", "review", "spectre"));

constexpr const char* kSwitched = R"(MODULE main
PARAMETER N := 2; FAST := FALSE;
VAR n : 0..3;
DEFINE is_large := N > 5;
ASSIGN init(n) := is_large ? 1 : 0;
ACTION add(amount : 1..2) WHEN n < 2 DO if FAST then n := n > 0 ? 3 : 2; else n := n + amount; end; END
ACTION skip WHEN FAST DO n := 3; END
ACTION reset DO n := 0; END
INVARSPEC n < 4
)";

TEST(Designs, LintTakesNothingForDeadThatAParameterTurnsOff) {
  const Scratch scratch;
  const Ran clean = scratch.hypersafe({"lint", scratch.write("model.smv", kSwitched)});
  EXPECT_THAT(clean.output, Not(::testing::ContainsRegex("dead arm|unread|never be true")));
  const std::string more = "ACTION stuck(unused : boolean) WHEN n * n = 2 DO n := 0; END";
  const Ran found = scratch.hypersafe({"lint", scratch.write("model.smv", kSwitched + more)});
  EXPECT_THAT(found.output, ::testing::ContainsRegex("model.smv:10:.*dead arm"));
  EXPECT_THAT(found.output, HasSubstr("'stuck.unused' is unread"));
}

TEST(Designs, SimulateOffersOnlyTheEnabledActions) {
  const Scratch scratch;
  const Ran ran = scratch.hypersafe({"simulate", scratch.write("model.smv", kSwitched)}, "1\nq\n");
  EXPECT_THAT(ran.output + ran.errors, ::testing::AllOf(HasSubstr("add(amount = 2)  =>  n=2"), Not(HasSubstr("skip"))));
}

TEST(Designs, ExpandWritesAModelButNeverOverItsInput) {
  const Scratch scratch;
  const std::string model = scratch.write("model.smv", kSwitched);
  ASSERT_EQ(scratch.hypersafe({"expand", model, "-o", "plain.smv"}).status, 0);
  EXPECT_EQ(scratch.hypersafe({"states", "plain.smv"}).output, scratch.hypersafe({"states", model}).output);
  EXPECT_EQ(scratch.hypersafe({"expand", model, "-o", model}).status, 2);
  EXPECT_EQ(scratch.read(model), kSwitched);
}

// NuSMV refuses `signed` of a signed word.
TEST(Designs, ExpandWidensASignedWordAsItIs) {
  const Scratch scratch;
  const std::string model = scratch.write("model.smv", "MODULE main VAR s : signed word[4]; INVARSPEC s < 0sd4_7");
  EXPECT_THAT(scratch.hypersafe({"expand", model}).output, HasSubstr("INVARSPEC (resize(s, "));
}

}  // namespace
}  // namespace hypersafe::testing
