#include "support/program.hpp"

namespace hypersafe::testing {
namespace {

class DiffOfFiles : public ::testing::Test {
 protected:
  Ran diff(const std::string& left, const std::string& right, Arguments options = {}) const {
    options.insert(options.begin(), {"diff", scratch_.write("left", left), scratch_.write("right", right)});
    return scratch_.hypersafe(options);
  }

  /// Counts ticks, and is `full` at `top`.
  static std::string counter(const std::string& top, const std::string& inputs = "tick : boolean;") {
    return "MODULE main IVAR " + inputs + " VAR n : 0..7; DEFINE full := n = " + top +
           "; ASSIGN init(n) := 0; next(n) := tick & n < " + top + " ? n + 1 : n;";
  }

 private:
  Scratch scratch_;
};

constexpr const char* kEcho = R"(digraph { __start0 -> p; p -> p [label="a/x"] p -> p [label="b/y"] })";

TEST_F(DiffOfFiles, ShowsAShortestWordWithBothAnswers) {
  const std::string other = R"(digraph { __start0 -> p; p -> q [label="b/y"] p -> p [label="a/x"]
    q -> q [label="b/y"] q -> q [label="a/not x"] })";
  const Json json = diff(kEcho, other, {"--json"}).json();
  EXPECT_EQ(json["word"], Json({"b", "a"}));
  EXPECT_EQ(json["left"]["answer"], Json({"y", "x"}));
  EXPECT_EQ(json["right"]["answer"], Json({"y", "not x"}));
  EXPECT_THAT(diff(kEcho, other).output, HasSubstr("1  a      left:  x\n               right: \"not x\"\n"));
}

TEST_F(DiffOfFiles, TheEmptyWordCanSeparate) {
  const Ran ran = diff("digraph { p [color=red, shape=doublecircle] p -> p [label=a] }",
                       "digraph { p [color=red] p -> p [label=a] }", {"--json"});
  EXPECT_EQ(ran.status, 1);
  EXPECT_EQ(ran.json()["word"], Json::array());
}

TEST_F(DiffOfFiles, ReportsDifferingAlphabets) {
  const std::string other = R"(digraph { __start0 -> p; p -> p [label="a/x"] p -> p [label="c/y"] })";
  const Ran refused = diff(kEcho, other);
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.errors, HasSubstr("only left has: b\nnote: only right has: c"));
  const Ran shared = diff(kEcho, other, {"--shared-inputs"});
  EXPECT_EQ(shared.status, 0);
  EXPECT_THAT(shared.output, HasSubstr("Left out, since only one side has them: b c"));
}

TEST_F(DiffOfFiles, RefusesDifferingKinds) {
  EXPECT_THAT(diff(kEcho, "digraph { p [color=red] p -> p [label=a] p -> p [label=b] }").errors,
              HasSubstr("left is a Mealy machine and right is a DFA"));
}

TEST_F(DiffOfFiles, ComparesSmvModelsOnNamedOutputs) {
  const Ran ran = diff(counter("2"), counter("3"), {"--output", "full", "--json"});
  EXPECT_EQ(ran.status, 1);
  EXPECT_EQ(ran.json()["word"].size(), 3U);
  EXPECT_EQ(ran.json()["word"][1], Json({{"tick", true}}));
  EXPECT_EQ(ran.json()["left"]["answer"][2], Json({{"full", true}}));
  const std::string shift =
      "MODULE main VAR tick : boolean; a : boolean; full : boolean; ASSIGN init(a) := FALSE; "
      "init(full) := FALSE; next(a) := a | tick; next(full) := full | a & tick;";
  EXPECT_EQ(diff(counter("2"), shift, {"--output", "full"}).status, 0);
}

TEST_F(DiffOfFiles, ReportsWhatKeepsSmvModelsFromBeingCompared) {
  const auto refusal = [&](const std::string& left, const std::string& right, const Arguments& options) {
    const Ran ran = diff(left, right, options);
    return ran.status == 2 ? ran.errors : ran.output;
  };
  const std::string plain = counter("2");
  EXPECT_THAT(refusal(plain, plain, {}), HasSubstr("both models have: full, n"));
  EXPECT_THAT(refusal(plain, plain, {"--output", "ful"}), HasSubstr("did you mean 'full'"));
  EXPECT_THAT(refusal(plain, counter("2", "tick : boolean; x : 0..1;"), {"--output", "n"}),
              HasSubstr("only right has: x"));
  EXPECT_THAT(
      refusal(counter("2", "tick : boolean; x : 0..2;"), counter("2", "tick : boolean; x : 0..1;"), {"--output", "n"}),
      HasSubstr("'x' is 0..2 in left, but 0..1 in right"));
}

TEST_F(DiffOfFiles, ComparesCircuitsBusByBus) {
  const std::string names = "i0 a[0]\ni1 a[1]\no0 y\n";
  const std::string both = "aag 3 2 0 1 1\n2\n4\n6\n6 2 4\n" + names;
  EXPECT_EQ(diff(both, "aag 3 2 0 1 1\n2\n4\n6\n6 4 2\n" + names, {"--output", "y"}).status, 0);
  EXPECT_EQ(diff(both, "aag 2 2 0 1 0\n2\n4\n4\n" + names, {"--output", "y", "--json"}).json()["word"].dump(),
            R"([{"a":2}])");
}

TEST_F(DiffOfFiles, SaysWhenAModelDiffersFromItself) {
  const std::string model =
      "MODULE main FROZENVAR key : boolean; VAR out : boolean; ASSIGN init(out) := FALSE; next(out) := key;";
  EXPECT_THAT(diff(model, model, {"--output", "out"}).output, HasSubstr("left differs even from itself"));
  EXPECT_EQ(diff(model, model, {"--output", "out", "--input", "key"}).status, 0);
}

TEST_F(DiffOfFiles, ModelsWithoutACommonRunAreNotEquivalent) {
  EXPECT_EQ(diff(counter("2") + " TRANS tick", counter("3") + " TRANS !tick", {"--output", "full"}).status, 3);
}

}  // namespace
}  // namespace hypersafe::testing
