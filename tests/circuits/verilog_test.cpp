#include <csignal>

#include "support/program.hpp"
#include "system/child.hpp"

namespace hypersafe::testing {
namespace {

class Verilog : public ::testing::Test, protected Scratch {
 protected:
  Ran leak(const std::string& body, Arguments options = {}) const {
    write("d.v", "module top(input clk, input rst, input pub, input key, output out);\n" + body + "\nendmodule\n");
    options.insert(options.begin(), {"check", "d.v", "--secret", "key", "--observe", "out"});
    return hypersafe(options);
  }
};

TEST_F(Verilog, AnUninitialisedRegisterHidesNoLeakAndIsNoFalseOne) {
  const std::string gated = "reg open; always @(posedge clk) open <= open; assign out = open & key;";
  EXPECT_EQ(leak(gated).status, 1);
  EXPECT_EQ(leak(gated, {"--zero-init"}).status, 0);
  EXPECT_EQ(leak("reg r; always @(posedge clk) r <= r ^ pub; assign out = r;").status, 0);
}

TEST_F(Verilog, AnUndefinedValueHidesNoLeakAndIsNoFalseOne) {
  EXPECT_EQ(leak("assign out = key ? 1'bx : pub;").status, 1);
  EXPECT_EQ(leak("assign out = pub ? 1'bx : rst;").status, 0);
}

TEST_F(Verilog, LineEndsAndTheCaseOfTheEndingDoNotMatter) {
  write("D.V", "// A leak.\rmodule top(input key, output out);\r\n  assign out = key;\rendmodule");
  EXPECT_EQ(hypersafe({"check", "D.V", "--secret", "key", "--observe", "out"}).status, 1);
}

TEST_F(Verilog, ObservationCanStartAfterReset) {
  const std::string design = "reg r, booted; always @(posedge clk) if (rst) booted <= 1; assign out = !booted & key;";
  EXPECT_EQ(leak(design).status, 1);
  EXPECT_EQ(leak(design, {"--reset", "rst"}).status, 0);
}

TEST_F(Verilog, SpecsUseRegisterAndMemoryNames) {
  write("d.sv",
        "module top(input logic clk, rst_n, input logic [1:0] at, input logic [2:0] data);\n"
        "  logic [2:0] store [0:3]; logic [1:0] count;\n  always_ff @(posedge clk) store[at] <= data;\n"
        "  always_ff @(posedge clk or negedge rst_n) if (!rst_n) count <= 2; else count <= count + 1;\nendmodule\n");
  const Ran ran = hypersafe({"check", "d.sv",
                             write("s.hq",
                                   "property reset: forall A. G (!rst_n[A] -> count[A] = 2 & X count[A] = 2);\n"
                                   "property store: forall A. G (at[A] = 1 & data[A] = 5 -> X store[1][A] = 5);\n"
                                   "property bit: forall A. G (count[A] = 1 -> count[0][A]);")});
  EXPECT_EQ(ran.status, 0) << ran.errors << ran.output;
}

TEST_F(Verilog, ASecretRegisterIsFreedIfItHasAnInitialValue) {
  write("d.v",
        "module top(input clk, output out); reg [1:0] key = 0; always @(posedge clk) key <= {key[0], key[1]}; assign "
        "out = key[0]; endmodule");
  const Ran ran = hypersafe({"check", "d.v", "--secret", "key", "--observe", "out"});
  EXPECT_EQ(ran.status, 1);
  EXPECT_THAT(ran.errors, HasSubstr("may start at any value"));
}

TEST_F(Verilog, WhatAStepCannotMeanIsRefusedWithItsPlace) {
  EXPECT_THAT(leak("reg a, b;\nalways @(posedge clk) a <= key;\nalways @(posedge pub) b <= a; assign out = b;").errors,
              HasSubstr("several clocks"));
  EXPECT_THAT(leak("reg a, b;\nalways @(posedge clk) a <= key;\nalways @(negedge clk) b <= a; assign out = b;").errors,
              HasSubstr("negedge clk"));
  EXPECT_THAT(leak("reg a; wire slow = clk & pub;\nalways @(posedge slow) a <= key; assign out = a;").errors,
              HasSubstr("d.v:3:1: error: the clock"));
  EXPECT_THAT(leak("wire w = !(w & key); assign out = w;").errors, HasSubstr("combinational loop"));
  EXPECT_THAT(leak("\nassign out = ;").errors, HasSubstr("d.v:3:1: error: Yosys: syntax error"));
}

TEST_F(Verilog, NamesReachYosysAsNamesOnly) {
  const std::string file =
      write("my \"d\"; write_file stray.v",
            "\xEF\xBB\xBFmodule \\a;b\" (input key, output out);\r\nassign out = key;\r\nendmodule");
  EXPECT_EQ(hypersafe({"check", file, "--top", "a;b\"", "--secret", "key", "--observe", "out"}).status, 1);
  EXPECT_EQ(hypersafe({"states", file, "--top", "x; write_json " + (path() / "stray").string()}).status, 2);
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(path()), {}), 1);
}

TEST_F(Verilog, IncludesAndAssertionsAreRead) {
  write("limit.vh", "`define LIMIT 5\n");
  write("d.sv",
        "`include \"limit.vh\"\nmodule top(input clk, input up); reg [2:0] n = 0;\n"
        "always @(posedge clk) n <= n + up;\nalways @* assert (n != `LIMIT);\nendmodule\n");
  EXPECT_EQ(hypersafe({"check", "d.sv", "--json"}).result()["traces"]["A"].size(), 6U);
}

TEST_F(Verilog, MissingProgramsAreNamedByTheirPackages) {
  const Arguments bare{"env", "PATH=/nowhere", HYPERSAFE_PROGRAM};
  const auto without = [&](Arguments arguments) {
    arguments.insert(arguments.begin(), bare.begin(), bare.end());
    return run(arguments);
  };
  EXPECT_THAT(without({"states", source_file("models/hardware/multiplier.v")}).errors, HasSubstr("package yosys"));
  ASSERT_EQ(hypersafe({"compose", source_file("models/hardware/compare_constant_time.v"), "--secret", "key",
                       "--observe", "done", "-o", "p.aig"})
                .status,
            0);
  const Ran ran = without({"check", "p.aig", "--timeout", "0.5"});
  EXPECT_EQ(ran.status, 3);
  EXPECT_THAT(ran.output, HasSubstr("package berkeley-abc"));
}

TEST_F(Verilog, NothingOutlivesARunThatIsInterrupted) {
  write(
      "d.v",
      "module top(input [23:0] a, b, output out); assign out = {24'b0, a} * b != {24'b0, b} * a + (a ^ a); endmodule");
  std::filesystem::create_directory(path() / "tmp");
  Child child(
      {"env", "TMPDIR=" + (path() / "tmp").string(), HYPERSAFE_PROGRAM, "check", "d.v",
       write("s.hq", "forall A. forall B. G (a[A] = b[B] & b[A] = a[B] -> a[A] * b[A] = a[B] * b[B] & !out[A])")},
      path());
  const Budget budget;
  const auto has_circuit = [&] {
    std::error_code ignored;
    const std::filesystem::directory_iterator folders(path() / "tmp");
    return std::any_of(begin(folders), end(folders), [&](const auto& folder) {
      return std::filesystem::exists(folder.path() / "product.aig", ignored);
    });
  };
  ASSERT_TRUE(child.pump(budget, has_circuit));
  child.signal(SIGINT);
  EXPECT_EQ(child.finish(budget), 3);
  EXPECT_TRUE(std::filesystem::is_empty(path() / "tmp"));
  for (const auto& process : std::filesystem::directory_iterator("/proc")) {
    std::error_code ignored;
    EXPECT_THAT(std::filesystem::read_symlink(process.path() / "cwd", ignored).string(),
                Not(HasSubstr((path() / "tmp").string())));
  }
}

TEST_F(Verilog, TheQuestionAboutLeaksWorksOnAnyModel) {
  EXPECT_EQ(hypersafe({"check", source_file("models/password.smv"), "--secret", "secret", "--observe", "done"}).status,
            1);
  EXPECT_EQ(
      hypersafe({"check", source_file("models/password_fixed.smv"), "--secret", "secret", "--observe", "done"}).status,
      0);
  // Agreeing on a copy of the secret would hide the leak.
  write("m.smv", "MODULE main FROZENVAR key : 0..3; copy : 0..3; INIT copy = key");
  EXPECT_EQ(hypersafe({"check", "m.smv", "--secret", "key", "--observe", "copy"}).status, 1);
}

}  // namespace
}  // namespace hypersafe::testing
