#include <csignal>

#include "support/program.hpp"
#include "system/child.hpp"

namespace hypersafe::testing {
namespace {

class Verilog : public ::testing::Test, protected Scratch {
 protected:
  void SetUp() override { SKIP_WITHOUT("slang"); }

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

TEST_F(Verilog, AnUndefinedValueIsALeakOnlyIfItShowsWhenEqualInBothRuns) {
  EXPECT_EQ(leak("assign out = key ? 1'bx : pub;").status, 1);
  const Ran ran = leak("\nassign out = pub ? 1'bx : rst;", {"--json"});
  EXPECT_EQ(ran.result()["reason"], "undefined");
  EXPECT_THAT(ran.output, HasSubstr("d.v:3"));
  EXPECT_EQ(leak("assign out = (pub ? 1'bx : rst) & !pub;").status, 0);
}

TEST_F(Verilog, WhatNoPathReachesIsNoUndefinedValue) {
  write("d.v",
        "module top(input clk, input [1:0] s, d, output reg [1:0] y); reg [1:0] m [0:3];\n"
        "always @* begin y = 0; if (s[0]) begin if (s[1]) y = d; else case (d) 0: y = 1; 1: y = 2; 2: y = s; 3: y = 3; "
        "endcase end end\nalways @(posedge clk) if (s[0]) begin if (d[0]) m[s] <= y; end endmodule\n");
  const Ran ran = hypersafe({"check", "d.v", write("s.hq", "forall A. G y[A] = 0"), "--json"});
  EXPECT_EQ(ran.status, 1);
  EXPECT_THAT(ran.output, Not(HasSubstr("$x")));
}

TEST_F(Verilog, LineEndsAndTheCaseOfTheEndingDoNotMatter) {
  write("D.V", "// A leak.\rmodule top(input key, output out);\r\n  assign out = key;\rendmodule");
  EXPECT_EQ(hypersafe({"check", "D.V", "--secret", "key", "--observe", "out"}).status, 1);
}

TEST_F(Verilog, TextPastAsciiNeverEndsAFileSilently) {
  write("bom.vh", "\xEF\xBB\xBF// 幅\r\n`define OUT key\r\n");
  EXPECT_EQ(leak("`include \"bom.vh\"\nassign out = `OUT; // 鍵").status, 1);
  // These bytes are Shift JIS and Latin-1, and the last is a backslash in ASCII.
  EXPECT_EQ(leak("initial $display(\"\x8C\xAE\", \"caf\xE9\"); // \x95\x5C\nassign out = key;").status, 1);
  EXPECT_EQ(leak("/* caf\xE9*/ assign out = key; /**/").status, 1);
  write("latin.vh", "/* caf\xE9*/ assign out = key; /**/");
  EXPECT_THAT(leak("`include \"latin.vh\"").errors, ::testing::ContainsRegex("latin.vh:1:7: error: .*UTF-8"));
  EXPECT_THAT(leak("assign out = pub; endmodule\n\u3000module other;").errors,
              ::testing::ContainsRegex("d.v:3:1: error: .*ASCII"));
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

TEST_F(Verilog, WhatCannotBeReadIsRefusedWithItsPlace) {
  EXPECT_THAT(leak("wire w = !(w & key); assign out = w;").errors,
              ::testing::ContainsRegex("d.v:2:10: error: .*combinational loop"));
  EXPECT_THAT(leak("\nassign out = ;").errors, HasSubstr("d.v:3:14: error: expected expression"));
  EXPECT_THAT(leak("assign out = pub;", {"-G", "WIDTH=1"}).errors, HasSubstr("WIDTH"));
  EXPECT_THAT(leak("assign out = pub;", {"-G", "A=1; ls"}).errors, HasSubstr("-G needs"));
  EXPECT_THAT(leak("assign out = pub;", {"--blackbox", "absent"}).errors, HasSubstr("absent"));
  EXPECT_THAT(leak("assign out = pub;", {"-f", write("l.f", "\xEF\xBB\xBF// 一覧\r\n  -q lib")}).errors,
              HasSubstr("l.f:2:3: error"));
  EXPECT_THAT(leak("assign out = pub;", {"-f", write("l.f", "-f l.f")}).errors, HasSubstr("includes itself"));
}

TEST_F(Verilog, ALeakQuestionPassesOverAnAssertionThatItCannotReadButNotOverAnAssumption) {
  const std::string design =
      "package bus_pkg; typedef struct packed { logic valid; logic [3:0] data; } word_t; endpackage\n"
      "interface link; bus_pkg::word_t word; modport sink(input word); endinterface\n"
      "module reader(link.sink in, output logic out); assign out = in.word.valid & in.word.data[0]; endmodule\n"
      "module top(input logic clk, pub, input logic [3:0] key, output logic out);\n"
      "  link l(); assign l.word = '{valid: pub, data: key}; reader r(.in(l), .out(out));\n"
      "  assert property (@(posedge clk) pub |=> @(negedge clk) pub);\n";
  const auto ask = [&](const std::string& more, const std::string& assumption) {
    return hypersafe({"check", write("d.sv", design + more + "endmodule"), "--secret", "key", "--observe", "out",
                      "--assume", assumption});
  };
  EXPECT_EQ(ask("", "pub").status, 1);
  EXPECT_EQ(ask("", "!pub").status, 0);
  EXPECT_EQ(ask("assume property (@(posedge clk) !pub);\n", "TRUE").status, 0);
  EXPECT_THAT(ask("assume property (@(posedge clk) pub |=> @(negedge clk) !pub);\n", "TRUE").errors,
              HasSubstr("d.sv:7:"));
}

TEST_F(Verilog, AssertionsAreNamedByTheirLabelsAndActOnTheStepThatTheySample) {
  for (const char* const file : {"d.v", "d.sv"}) {
    write(file,
          "module top(input clk, rst, input [1:0] d); reg [1:0] n = 0;\n"
          "always @(posedge clk or posedge rst) if (rst) n <= 0; else begin n <= n + 1;\n"
          "  outside_reset: assert (!rst);\n  small_count: assert (n < 2);\nend\nendmodule\n");
    const Json results = hypersafe({"check", file, "--json"}).json()["results"];
    ASSERT_EQ(results.size(), 2U) << file;
    for (const Json& result : results) {
      EXPECT_EQ(result["verdict"], result["name"] == "small_count" ? "violated" : "holds") << file;
      EXPECT_EQ(result["traces"].is_null() ? 0 : result["traces"]["A"].size(),
                result["name"] == "small_count" ? 3U : 0U);
      EXPECT_THAT(result["name"].get<std::string>(), ::testing::AnyOf("small_count", "outside_reset"));
    }
  }
}

TEST_F(Verilog, ThePrintedSpecCanBeSavedCheckedAndReplayed) {
  const std::string design = source_file("tests/cases/leaks/register_file.v");
  for (const std::string assumption : {"!debug", "!we | re"}) {
    const Ran asked = hypersafe({"check", design, "--reset", "rst", "--secret", "wdata if addr = 0", "--observe",
                                 "rdata if rvalid", "--assume", assumption, "--json"});
    EXPECT_LT(asked.errors.size(), 300U);
    EXPECT_EQ(asked.status, assumption == "!debug" ? 0 : 1);
    const Ran saved = hypersafe({"check", design, write("s.hq", asked.errors), "--json"});
    EXPECT_EQ(saved.status, asked.status);
    if (saved.status != 1) continue;
    EXPECT_EQ(hypersafe({"replay", design, "s.hq", write("saved.json", saved.output)}).status, 1);
  }
}

TEST_F(Verilog, ACounterexampleShowsTheWayOfTheLeakInHex) {
  write("d.v",
        "module top(input clk, rst, go, input [7:0] noise, input [99:0] key, output reg [99:0] out, output reg [7:0] "
        "other);\n"
        "reg [99:0] stage = 0; always @(posedge clk) begin other <= noise; if (go) stage <= key; out <= rst ? 0 : "
        "stage; end endmodule");
  const Ran ran = hypersafe({"check", "d.v", "--secret", "key[99:99]", "--observe", "out", "--reset", "rst", "--vcd",
                             "d.vcd", "--html", "d.html"});
  const std::string value = "0x8" + std::string(24, '0');
  for (const std::string& part :
       {value, std::string("key[99:99]"), std::string("travels through stage"), std::string(" go ")})
    EXPECT_THAT(ran.output, HasSubstr(part));
  EXPECT_THAT(ran.output, Not(HasSubstr("noise")));
  EXPECT_THAT(read("d.html"), HasSubstr(value));
  EXPECT_THAT(read("d.vcd"), ::testing::AllOf(HasSubstr("wire 100"), HasSubstr("b1" + std::string(99, '0') + ' ')));
}

TEST_F(Verilog, TheComposedCircuitHasEachUndefinedValueFree) {
  for (const auto& [value, status] : {std::pair{"pub", 0}, {"1'bx", 1}}) {
    write("d.v", std::string("module top(input pub, debug, key, output out); assign out = debug ? key : ") + value +
                     "; endmodule");
    ASSERT_EQ(
        hypersafe({"compose", "d.v", "--secret", "key", "--observe", "out", "--assume", "debug = 0", "-o", "p.aig"})
            .status,
        0);
    EXPECT_EQ(hypersafe({"check", "p.aig"}).status, status);
  }
}

TEST_F(Verilog, TextInAQuestionStaysInItsPlace) {
  EXPECT_THAT(leak("assign out = key;", {"--assume", "pub)[A] & FALSE & (pub"}).errors,
              HasSubstr("--assume:1:4: error"));
  EXPECT_EQ(leak("assign out = key;", {"--assume", "pub -- a comment"}).status, 1);
}

TEST_F(Verilog, NamesReachSlangAsNamesOnly) {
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

TEST_F(Verilog, AMissingAbcIsNamedByItsPackage) {
  write("d.v",
        "module top(input clk, input [63:0] a, b, key, output reg done = 0); reg [63:0] sum = 0;\n"
        "always @(posedge clk) begin sum <= sum + a + b; done <= sum + key - key != sum; end endmodule");
  ASSERT_EQ(hypersafe({"compose", "d.v", "--secret", "key", "--observe", "done", "-o", "p.aig"}).status, 0);
  const Ran ran = run({"env", "PATH=/nowhere", HYPERSAFE_PROGRAM, "check", "p.aig", "--timeout", "0.5"});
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
