#include "support/program.hpp"

namespace hypersafe::testing {
namespace {

class ProofReports : public ::testing::Test, protected Scratch {
 protected:
  /// `stage` holds the key at times, but never while it is valid, and `count` would do so under a mode that never
  /// comes.
  ProofReports() {
    write("d.v",
          "module top(input clk, go, input [31:0] pub, key, output [31:0] out, output done);\n"
          "reg [31:0] stage = 0, spare = 0, count = 0; reg valid = 0, mode = 0;\n"
          "always @(posedge clk) begin valid <= go; stage <= go ? pub * count : key; spare <= key; mode <= mode & go;\n"
          "count <= mode ? key : count + 1; end assign out = valid ? stage : 0; endmodule\n");
    write("m.smv",
          "MODULE main VAR x : 0..5; ASSIGN init(x) := 0; next(x) := (x + 2) mod 6;\n"
          "INVARSPEC NAME even := x != 3 INVARSPEC NAME small := x < 3");
  }

  void SetUp() override { SKIP_WITHOUT("slang"); }

  Ran leak(Arguments options) const {
    options.insert(options.begin(), {"check", "d.v", "--secret", "key", "--observe", "out"});
    return hypersafe(options);
  }

  bool exists(const std::string& name) const { return std::filesystem::exists(path() / name); }
};

TEST_F(ProofReports, ALeakProofSortsTheRegisters) {
  const Json result = leak({"--json", "--engine", "relational"}).result();
  EXPECT_EQ(result["proof"], Json::parse(R"({"rechecked": true, "reached": ["spare"], "shown_equal": ["count"],
                                             "conditionally_equal": ["stage"], "out_of_reach": ["valid", "mode"]})"));
  const Ran ran = leak({"--html", "p.html", "--engine", "relational"});
  EXPECT_THAT(ran.output, HasSubstr("The secret can reach: spare.\n  Shown to be equal in both runs: count.\n"));
  EXPECT_THAT(read("p.html"), HasSubstr("under a condition: <code>stage</code>"));
}

TEST_F(ProofReports, ACertificateMapsTheInputsAndLatchesOfTheComposedCircuit) {
  ASSERT_EQ(leak({"--certificate", "w.aag"}).status, 0);
  ASSERT_EQ(hypersafe({"compose", "d.v", "--secret", "key", "--observe", "out", "-o", "c.aag"}).status, 0);
  const auto leaves_in = [&](const char* file) {
    const std::vector<std::string> header = split(read(file), ' ');
    return std::stoul(header.at(2)) + std::stoul(header.at(3));
  };
  EXPECT_EQ(leaves_in("w.aag"), leaves_in("c.aag"));
  EXPECT_THAT(read("w.aag"), HasSubstr("\ni1 = 4\n"));
}

TEST_F(ProofReports, TheExplicitEngineNeedsNoAbcForACertificate) {
  const Ran ran = run({"env", "PATH=", HYPERSAFE_PROGRAM, "check", source_file("models/traffic_light_fixed.smv"),
                       source_file("specs/earlier_press.hq"), "--engine", "explicit", "--certificate", "w.aig"});
  EXPECT_EQ(ran.status, 0) << ran.errors;
  EXPECT_TRUE(read("w.aig").starts_with("aig "));
}

TEST_F(ProofReports, WithoutAProofNoCertificateIsLeft) {
  write("w.aig", "old");
  const Ran violated = hypersafe({"check", "m.smv", "--property", "small", "--certificate", "w.aig"});
  EXPECT_EQ(violated.status, 1);
  EXPECT_THAT(violated.errors, HasSubstr("no certificate"));
  EXPECT_FALSE(exists("w.aig"));
  for (const auto& [spec, said] :
       {std::pair{"forall A. exists B. G x[A] = x[B]", "both forall and exists"},
        {"exists A. F x[A] = 2", "exists formula"},
        {"property a: forall A. G x[A] < 9; property b: forall A. G x[A] < 8;", "--property"}}) {
    const Ran ran = hypersafe({"check", "m.smv", write("s.hq", spec), "--certificate", "w.aig"});
    EXPECT_EQ(ran.status, 2);
    EXPECT_THAT(ran.errors, HasSubstr(said));
    EXPECT_FALSE(exists("w.aig"));
  }
}

TEST_F(ProofReports, ACertificateOverwritesNoInput) {
  write("c.aag", "aag 0 0 0 0 0 1\n0\n");
  EXPECT_THAT(hypersafe({"check", "c.aag", "--certificate", "c.aag"}).errors, HasSubstr("is an input"));
  EXPECT_TRUE(exists("c.aag"));
}

}  // namespace
}  // namespace hypersafe::testing
