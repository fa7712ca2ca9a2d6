#include <fmt/format.h>

#include "support/asked.hpp"
#include "support/loaded.hpp"
#include "support/program.hpp"
#include "support/random_design.hpp"
#include "support/random_problems.hpp"

// The engines for designs, and what they leave out of one, against engines that look at all of it.
namespace hypersafe::testing {
namespace {

class LeakEngines : public ::testing::Test, protected Scratch {
 protected:
  void SetUp() override { SKIP_WITHOUT("slang"); }

  /// The verdict, with its reason or its length.
  static std::string outcome(Asked& asked, const std::string& engine, std::optional<std::size_t> depth = {}) {
    const Decision result = asked.check({.depth = depth, .engine = engine});
    EXPECT_THAT(Json(result.notes).dump(), Not(HasSubstr("nternal error")));
    if (result.reason) return fmt::format("unknown {}", static_cast<int>(*result.reason));
    return result.witness ? fmt::format("violated in {}", result.witness->answer_length()) : "holds";
  }

  /// It has two write ports, of which one writes single bits, and reads at once and a step later.
  static std::string memory_design(RandomProblems& random) {
    const auto any = [&](const std::vector<std::string>& options) { return random.pick(options); };
    const auto address = [&] {
      return any({"a", "b", "a + 9'd1", "held", "{a[8:2], key}", "9'd7", "{q[1:0], a[6:0]}"});
    };
    const auto enable = [&] { return any({"we", "!we", "we && t == 2", "t == 1", "a == 9'd200", "q[0]", "1'b0"}); };
    const auto data = [&] { return any({"key", "a[1:0]", "q", "~q", "2'd3", "key & q"}); };
    std::string text = "module top #(W = 2) (input clk, we, input [8:0] a, b, input [1:0] key, output out);\n";
    const std::string range = any({"0:255", "0:511", "0:299", "4:303"});
    text += "reg [W-1:0] m [" + range + "]; reg [1:0] q = 0, t = 0; reg [8:0] held = 5; integer i;\n";
    text +=
        any({"", "", "initial for (i = 4; i < 256; i = i + 1) m[i] = 0;\n", "initial begin m[7] = 2; m[5] = 1; end\n"});
    text += "always @(posedge clk) begin t <= t + 1; if (we) held <= b;\n";
    for (const char* const part : {"", "[1]"}) {
      text += "if (" + enable();
      text += ") m[" + address();
      text += fmt::format("]{} <= {};\n", part, data());
    }
    text += "q <= m[" + address() + "]; end\n";
    text += "wire [1:0] now = m[" + address() + "];\n";
    return text + "assign out = " + any({"q[0]", "now[1]", "q == 3 && t == 3", "q != now", "now == 2 && q == 1"}) +
           ";\nendmodule\n";
  }
};

TEST_F(LeakEngines, TheRelationalEngineOnTheConeAgreesWithTheExplicitOneOnRandomDesigns) {
  // Few inputs let the explicit engine finish, and the product is there to be left out.
  const std::string narrow =
      "module narrow(input clk, input [2:0] p, input [1:0] secret, output [3:0] out, output [199:0] unused);\n"
      "top inner(.clk(clk), .rst(&p), .arst_n(|p), .gate(p[0]), .key({secret, secret[0], p[1]}), .a({p, p[2:1]}),\n"
      "          .s({p[0], ~p}), .b(p ^ 3'd5), .out(out));\n"
      "reg [199:0] square = 3; always @(posedge clk) square <= square * square + out; assign unused = square;\n"
      "endmodule\n";
  const char* const chosen = std::getenv("HYPERSAFE_DESIGNS");
  const std::string usual = fmt::format("0-{}", std::max(seeds(60), 3U));
  const std::vector<std::string> range = split(chosen != nullptr ? chosen : usual, '-');
  std::map<std::string, unsigned> outcomes;
  for (auto seed = static_cast<unsigned>(std::stoul(range.at(0))); seed < std::stoul(range.at(1)); ++seed) {
    const RandomDesign design = random_verilog(seed);
    SCOPED_TRACE(fmt::format("seed {}\n{}", seed, design.text));
    const std::string shown = design.shown[seed % design.shown.size()].name;
    const LeakQuestion question{.secrets = {"secret"},
                                .observed = {seed % 3 == 0 ? "inner." + shown + " if p = 2" : "inner." + shown}};
    const std::vector<File> files{{"top.v", design.text}, {"narrow.v", narrow}};
    const LoadOptions options{.top = "narrow", .zero_init = true};
    Asked all(files, options, question);
    Asked cone(files, options, question, true);
    EXPECT_TRUE(cone.model().names.at("square").bits.empty());
    const std::string expected = outcome(all, "explicit");
    EXPECT_EQ(outcome(cone, "relational"), expected);
    ++outcomes[expected.substr(0, expected.find(' '))];
  }
  fmt::print("{}\n", Json(outcomes).dump());
}

TEST_F(LeakEngines, AMemoryAsItsPortsGivesTheAnswersOfAMemoryAsItsBits) {
  constexpr std::size_t kDepth = 6;
  const LeakQuestion question{.secrets = {"key"}, .observed = {"out"}};
  std::set<std::string> outcomes;
  for (unsigned seed = 0; seed < seeds(24) + 4 && !HasFailure(); ++seed) {
    RandomProblems random(seed);
    const std::string text = memory_design(random);
    SCOPED_TRACE(text);
    const LoadOptions options{.top = "top", .zero_init = seed % 4 == 3};
    Asked asked({{"top.v", text}}, options, question);
    const std::string expected = outcome(asked, "abc", kDepth);
    EXPECT_EQ(outcome(asked, "bounded", kDepth), expected);
    outcomes.insert(expected);
    // A proof that leaves the reads open must not hide a leak.
    if (expected.starts_with("violated")) {
      EXPECT_EQ(outcome(asked, "relational"), expected);
    }
  }
  EXPECT_GE(outcomes.size(), 2);
}

TEST_F(LeakEngines, AMemoryOfWholeWordsGivesTheAnswersOfOneOfBits) {
  unsigned compared = 0;
  for (unsigned seed = 0; seed < seeds(12) + 2 && !HasFailure(); ++seed) {
    RandomProblems random(100 + seed);
    const LeakQuestion question{.secrets = {seed % 3 == 0 ? "m" : "key"},
                                .observed = {seed % 3 == 0 ? "out if t = 2" : "out"}};
    std::string text = memory_design(random);
    text.replace(text.find(':', text.find(" m [")) + 1, 3, "599");
    SCOPED_TRACE(text);
    LoadOptions options{.top = "top", .zero_init = seed % 4 == 3};
    Asked of_bits({{"top.v", text}}, options, question);
    options.parameters = {seed % 2 == 0 ? "W=64" : "W=57"};
    Asked of_words({{"top.v", text}}, options, question);
    // A memory that is written only at fixed addresses is a row of registers.
    compared += of_words.model().names.at("m[9]").is_memory_word ? 1 : 0;
    EXPECT_EQ(outcome(of_words, "bounded", 6), outcome(of_bits, "bounded", 6));
  }
  EXPECT_GT(compared, 0);
}

TEST_F(LeakEngines, DivisionByAConstantBuildsNoDivider) {
  const auto gates_for = [&](const std::string& expression) {
    write("d.v", "module top(input [31:0] a, b, output [31:0] y); assign y = " + expression + "; endmodule");
    hypersafe({"compose", "d.v", write("s.hq", "forall A. G y[A] != 5"), "-o", "p.aag"});
    return std::stoul(split(read("p.aag"), ' ').at(5));
  };
  EXPECT_LT(gates_for("a % 8"), 200);
  EXPECT_LT(gates_for("a / 8"), 200);
  EXPECT_LT(gates_for("a % 10"), gates_for("a % (b | 1)") / 6);
}

TEST_F(LeakEngines, CopiesShareAllThatTheirEqualInputsDecide) {
  write("d.v",
        "module top(input clk, input [7:0] a, key, output [7:0] y); reg [7:0] sum = 0, mix = 0; assign y = mix & sum;\n"
        "always @(posedge clk) begin sum <= sum + a; mix <= mix + key; end endmodule");
  for (const char* const premise : {"G same(a)[A, B]", "G (a[A] = a[B])"}) {
    write("s.hq", fmt::format("forall A. forall B. {} -> G same(y)[A, B]", premise));
    ASSERT_EQ(hypersafe({"compose", "d.v", "s.hq", "-o", "p.aag"}).status, 0);
    EXPECT_THAT(read("p.aag"), ::testing::AllOf(HasSubstr("A.sum[3]"), HasSubstr("B.mix[3]"), Not(HasSubstr("B.sum"))));
  }
}

}  // namespace
}  // namespace hypersafe::testing
