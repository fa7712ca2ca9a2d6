#include <sys/stat.h>

#include "support/program.hpp"

// No command may destroy a file of the user's.
namespace hypersafe::testing {
namespace {

namespace fs = std::filesystem;

constexpr const char* kCircuit = "aag 1 1 0 1 0\n2\n2\ni0 a\no0 b\n";
constexpr const char* kDesign =
    "module top(input clk, input [1:0] key, output [1:0] out); assign out = key; endmodule\n";

class OutputFiles : public ::testing::Test, protected Scratch {
 protected:
  OutputFiles() {
    write("ring.txt", "MODULE main VAR x : 0..5; ASSIGN init(x) := 0; next(x) := (x + 1) mod 6; INVARSPEC x < 3");
    write("c.aag", kCircuit);
    write("d.v", kDesign);
    write("s.hq", "forall A. G b[A]");
  }

  /// The command must refuse to run, and leave the file as it is.
  void expect_kept(const std::string& file, const Arguments& arguments) const {
    SCOPED_TRACE(Json(arguments).dump());
    const std::string before = read(file);
    ASSERT_FALSE(before.empty());
    const Ran ran = hypersafe(arguments);
    EXPECT_EQ(ran.status, 2) << ran.output << ran.errors;
    EXPECT_EQ(read(file), before);
  }

  Ran shell(const std::string& script) const { return run({"bash", "-c", script, HYPERSAFE_PROGRAM}); }
};

TEST_F(OutputFiles, NoCommandWritesToItsModelByAnyPath) {
  fs::create_symlink("ring.txt", path() / "link");
  fs::create_hard_link(path() / "ring.txt", path() / "twin");
  write("saved.json", hypersafe({"check", "ring.txt", "--json"}).output);
  for (const std::string output : {"ring.txt", "./ring.txt", "link", "twin"}) {
    for (const char* const command : {"compose", "graph", "testgen"})
      expect_kept("ring.txt", {command, "ring.txt", "-o", output});
    for (const char* const option : {"--html", "--vcd", "--itf", "--certificate"})
      expect_kept("ring.txt", {"check", "ring.txt", option, output});
    expect_kept("ring.txt", {"replay", "ring.txt", "saved.json", "--vcd", output});
  }
  expect_kept("c.aag", {"compose", "c.aag", "-o", "c.aag"});
  expect_kept("saved.json", {"replay", "ring.txt", "saved.json", "--html", "saved.json"});
  expect_kept(write("spec.txt", "forall A. G x[A] < 3"), {"graph", "ring.txt", "spec.txt", "-o", "spec.txt"});
}

TEST_F(OutputFiles, NoCommandWritesToAFileThatADesignReads) {
  SKIP_WITHOUT("slang");
  const Arguments leak{"check", "--secret", "key", "--observe", "out"};
  const auto with = [&](Arguments more) {
    more.insert(more.begin(), leak.begin(), leak.end());
    return more;
  };
  write("inner.f", write("listed.txt", kDesign));
  write("files.f", "-f inner.f");
  for (const char* const file : {"files.f", "inner.f", "listed.txt"})
    expect_kept(file, with({"-f", "files.f", "--vcd", file}));
  write("outer.inc", "`include \"width.inc\"\n");
  write("width.inc", "`define TOP 1\n");
  write("rom.hex", "1 2 3 0\n");
  write("rom.v",
        "`include \"outer.inc\"\nmodule top(input clk, input [`TOP:0] key, output [1:0] out); reg [1:0] rom [0:3];\n"
        "initial begin $readmemh(\"rom.hex\", rom); end assign out = rom[key]; endmodule\n"
        "`ifdef BENCH module bench; initial $dumpfile(\"waves.vcd\"); endmodule `endif\n");
  for (const char* const file : {"outer.inc", "width.inc", "rom.hex"})
    expect_kept(file, with({"rom.v", "--vcd", file}));
  EXPECT_EQ(hypersafe(with({"rom.v", "--vcd", write("waves.vcd", "a simulator's waves")})).status, 1);
}

TEST_F(OutputFiles, LearningWritesToNoFileThatItsBlackBoxNeeds) {
  write("m.dot", "digraph { __start0 -> s; s [shape=doublecircle]; s -> s [label=a]; }");
  expect_kept("m.dot", {"learn", "--from", "m.dot", "-o", "m.dot"});
  write("box.sh", "exit 0");
  expect_kept("box.sh", {"learn", "--alphabet", "a", "--per-word", "-o", "box.sh", "--", "sh", "box.sh"});
  ASSERT_EQ(
      hypersafe({"learn", "--alphabet", "a", "--per-word", "--tests", "3", "--cache", "known", "--", "sh", "box.sh"})
          .status,
      0);
  expect_kept("known",
              {"learn", "--alphabet", "a", "--per-word", "--cache", "known", "-o", "known", "--", "sh", "box.sh"});
}

TEST_F(OutputFiles, ACommandLineThatIsRefusedTouchesNothing) {
  expect_kept("c.aag", {"check", "--certificate", "c.aag", "s.hq"});
  expect_kept("ring.txt", {"check", "--html", "ring.txt", write("spec.txt", "forall A. G x[A] < 3")});
  ASSERT_EQ(hypersafe({"check", "ring.txt", "--vcd", "old.vcd"}).status, 1);
  for (const Arguments& wrong :
       {Arguments{"missing.smv"}, Arguments{"ring.txt", "--property", "7"}, Arguments{"ring.txt", "--top", "t"},
        Arguments{"ring.txt", "--html", "./old.vcd"}, Arguments{"d.v", "--secret", "kye", "--observe", "out"}}) {
    Arguments arguments{"check", "--vcd", "old.vcd"};
    arguments.insert(arguments.end(), wrong.begin(), wrong.end());
    expect_kept("old.vcd", arguments);
  }
}

TEST_F(OutputFiles, AFileThatTheShellHasOpenedIsWrittenInPlace) {
  for (const char* const script :
       {"$0 check ring.txt --vcd /dev/stdout >>log", "$0 check ring.txt --vcd /dev/stderr 2>>log",
        "$0 check ring.txt --vcd /dev/fd/5 5>>log", "$0 check ring.txt --vcd log >>log"}) {
    write("log", "earlier\n");
    EXPECT_EQ(shell(script).status, 1) << script;
    EXPECT_THAT(read("log"), ::testing::AllOf(::testing::StartsWith("earlier\n"), HasSubstr("$enddefinitions")))
        << script;
  }
  for (const char* const command : {"compose", "graph", "testgen"}) {
    write("log", "earlier\n");
    EXPECT_EQ(shell("$0 " + std::string(command) + " ring.txt -o /dev/stdout >>log").status, 0) << command;
    EXPECT_THAT(read("log"), ::testing::AllOf(::testing::StartsWith("earlier\n"), ::testing::Ne("earlier\n")))
        << command;
  }
}

TEST_F(OutputFiles, APipeAndADeviceStayWhatTheyAre) {
  ASSERT_EQ(mkfifo((path() / "pipe").c_str(), 0600), 0);
  EXPECT_THAT(shell("$0 check ring.txt --vcd pipe >/dev/null & cat pipe; wait").output, HasSubstr("$enddefinitions"));
  EXPECT_TRUE(fs::is_fifo(path() / "pipe"));
  EXPECT_EQ(hypersafe({"check", "ring.txt", "--vcd", "/dev/null", "--itf", "/dev/null"}).status, 1);
  EXPECT_TRUE(fs::is_character_file("/dev/null"));
}

}  // namespace
}  // namespace hypersafe::testing
