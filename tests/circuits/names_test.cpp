#include "support/program.hpp"

// A design's own names, in questions, in results and in saved counterexamples.
namespace hypersafe::testing {
namespace {

constexpr const char* kVault = R"(package vault_pkg;
  typedef enum logic [1:0] {IDLE, LOAD, SHOW} state_t;
  typedef struct packed { logic go; logic [1:0][3:0] key; } request_t;
  localparam int STEP = 2;
endpackage
module vault import vault_pkg::*; (input clk, input request_t req, output logic [4:7] out = 0);
  state_t state = IDLE;
  always_ff @(posedge clk)
    case (state)
      IDLE: if (req.go) state <= LOAD;
      LOAD: state <= SHOW;
      SHOW: out <= {req.key[1][3:2], 2'(STEP)};
      default: out <= '1;
    endcase
endmodule
)";

class DesignNames : public ::testing::Test, protected Scratch {
 protected:
  void SetUp() override { SKIP_WITHOUT("slang"); }

  Ran leak(const std::string& secret, const std::string& observed, Arguments options = {}) const {
    options.insert(options.begin(), {"check", write("d.sv", kVault), "--secret", secret, "--observe", observed});
    return hypersafe(options);
  }

  /// Each trace has one step, which is given as the inside of a JSON object.
  Ran replay(const std::string& design, const std::string& first, const std::string& second) const {
    write("saved.json",
          R"({"schema":1,"results":[{"name":"noninterference","verdict":"violated","loop":null,"traces":{"A":[{)" +
              first + R"(}],"B":[{)" + second + "}]}}]}");
    return hypersafe({"replay", write("d.sv", design), "saved.json", "--secret", "key", "--observe", "out"});
  }
};

TEST_F(DesignNames, AnIndexMeansWhatItMeansInTheDesign) {
  EXPECT_EQ(leak("req.key[0]", "out").status, 0);
  EXPECT_EQ(leak("req.key[1][1:0]", "out").status, 0);
  EXPECT_EQ(leak("req.key[1][3]", "out[4]").status, 1);
  EXPECT_EQ(leak("req.key[1][3]", "out[5:7]").status, 0);
}

TEST_F(DesignNames, QuestionsTakeEnumValuesParametersAndVerilogsOperators) {
  EXPECT_EQ(leak("req.key if state == LOAD || state == vault_pkg::IDLE", "out").status, 0);
  EXPECT_EQ(leak("req.key[1] if state == 2'b10 && req.go", "out").status, 1);
  write("s.hq", "forall A. G (state[A] = SHOW -> X out[6:7][A] = vault_pkg::STEP)");
  EXPECT_EQ(hypersafe({"check", "d.sv", "s.hq"}).status, 0);
}

TEST_F(DesignNames, ResultsShowMembersEnumValuesAndDeclaredRanges) {
  const Ran ran = leak("req.key", "out", {"--all", "--vcd", "d.vcd"});
  EXPECT_THAT(ran.output, ::testing::AllOf(HasSubstr("req.go"), HasSubstr("LOAD"), HasSubstr("SHOW")));
  EXPECT_THAT(read("d.vcd"), HasSubstr(" out [4:7] $end"));
  std::set<std::string> declared;
  std::string scope;
  for (const std::string& line : split(read("d.vcd"), '\n')) {
    if (line.starts_with("$scope")) scope += line;
    if (line.starts_with("$var")) {
      EXPECT_TRUE(declared.insert(scope + split(line, ' ').at(4)).second) << line;
    }
  }
  EXPECT_GT(declared.size(), 4U);
}

TEST_F(DesignNames, AnErrorNamesTheModule) {
  EXPECT_THAT(leak("req.kye", "out").errors, ::testing::AllOf(HasSubstr("vault"), HasSubstr("'req.key'")));
}

TEST_F(DesignNames, ASavedRegisterMayHaveTheNameOfItsWire) {
  const std::string design =
      "module cell1(input clk, output reg q); always @(posedge clk) q <= q; endmodule\n"
      "module top(input clk, key, output out); wire on; cell1 u(clk, on); assign out = on & key; endmodule";
  EXPECT_EQ(replay(design, R"("key":true,"on":true)", R"("key":false,"on":true)").status, 1);
  EXPECT_EQ(replay(design, R"("key":true,"on":false)", R"("key":false,"on":false)").status, 0);
}

// Release 0.2.0 saved them so.
TEST_F(DesignNames, TheSavedBitsOfAStructMayBeCountedFromZero) {
  const std::string design =
      "module top(input struct packed { logic open, spare; } mode, input key, output out);\n"
      "assign out = mode.open & key; endmodule";
  EXPECT_EQ(replay(design, R"("key":true,"mode[1]":true)", R"("key":false,"mode[1]":true)").status, 1);
  EXPECT_EQ(replay(design, R"("key":true,"mode[1]":false)", R"("key":false,"mode[1]":false)").status, 0);
}

TEST_F(DesignNames, TheNumbersOfSavedUndefinedValuesDoNotMatter) {
  const std::string design = "module top(input on, key, output out); assign out = on & key & 1'bx; endmodule";
  const std::string numbers = R"j(,"$x[0]":false,"$x[1]":true)j";
  EXPECT_EQ(replay(design, R"("key":true,"on":true)" + numbers, R"("key":false,"on":true)" + numbers).status, 1);
  EXPECT_EQ(replay(design, R"("key":true,"on":false)" + numbers, R"("key":false,"on":false)" + numbers).status, 0);
}

}  // namespace
}  // namespace hypersafe::testing
