#include <fmt/format.h>

#include "support/program.hpp"

namespace hypersafe::testing {
namespace {

using ::testing::ContainsRegex;

class Audit : public ::testing::Test, protected Scratch {
 protected:
  void SetUp() override {
    SKIP_WITHOUT("slang");
    std::filesystem::create_directory(path() / "rtl");
    write("rtl/block.v", read_bytes(source_file("models/hardware/cipher_block.v")));
  }

  Ran audit(const std::string& questions, const Arguments& options = {}) const {
    Arguments command{"audit",
                      write("rtl/audit.toml", "[design]\nfiles = 'block.v'\nreset = ['!rst_n']\n" + questions)};
    command.insert(command.end(), options.begin(), options.end());
    return hypersafe(command);
  }

  /// Only a command with the right checksum starts the 90 rounds, and only another reads their result.
  std::string deep_design() const {
    return write("deep.v",
                 R"(module deep(input clk, rst, input [31:0] word, check, input [63:0] key, output reg [63:0] out);
      wire is_valid = check == {word[6:0], word[31:7]} + 32'h9e3779b9;
      reg is_enabled, is_done; reg [6:0] rounds; reg [63:0] state, result;
      always @(posedge clk) if (rst) {is_enabled, is_done, rounds, state, result, out} <= 0; else begin
        if (is_valid && word == 32'hc0de0001) is_enabled <= 1;
        if (is_valid && word == 32'hc0de0002 && is_enabled) begin rounds <= 90; state <= key; end
        else if (rounds != 0) begin rounds <= rounds - 1; state <= state * state + {state[2:0], state[63:3]}; end
        if (rounds == 1) result <= state;
        out <= is_valid && word == 32'hc0de0003 ? result : 0;
      end endmodule)");
  }
};

TEST_F(Audit, AVerdictThatIsNotTheExpectedOneFailsAndIsShown) {
  const std::string questions =
      "secret = 'key'\n[[question]]\nname = 'flags'\nobserve = 'bad_write'\n[[question]]\nname = '<time>'\nobserve = "
      "'ready'\n";
  const Ran ran = audit(questions, {"--html", "page.html"});
  EXPECT_EQ(ran.status, 1);
  EXPECT_THAT(ran.output,
              ContainsRegex("violated: property <time>.*ok +flags: holds\nFAILED <time>.*1 of 2 questions"));
  EXPECT_THAT(read("page.html"), HasSubstr("&#60;time&#62;"));
  EXPECT_EQ(audit(questions + "expect = 'violated'").status, 0);
  const Ran one = audit(questions, {"--question", "flags", "--json"});
  EXPECT_EQ(one.status, 0);
  EXPECT_EQ(one.result()["expected"], "holds");
  EXPECT_EQ(audit(questions + "assume = '!rst_n & rst_n'").status, 3);
}

TEST_F(Audit, AFileAsPeopleSaveItIsRead) {
  write("rtl/a.toml",
        "\xEF\xBB\xBF# 鍵\r\n[design]\r\n\tfiles = "
        "['block.v']\r\n\r\n[[question]]\r\nname='a'\r\nsecret='key'\r\nobserve='bad_*'");
  EXPECT_EQ(hypersafe({"audit", "rtl/a.toml"}).status, 0);
}

TEST_F(Audit, AFaultyFileIsRefusedAtItsPlace) {
  for (const auto& [questions, message] : std::vector<std::pair<std::string, std::string>>{
           {"[[question]]\nname = 'a'\nsecrets = 'key'", ":6:1: error: 'secrets' has no meaning here.*'secret'"},
           {"[[question]]\nname = '鍵' 1", ":5:1[0-9]: error"},
           {"[[question]]\nname = 'a'\nsecret = [1]", ":6:11: error: 'secret' needs a text"},
           {"[[question]]\nname = 'a'\nsecret = 'key'\nexpect = 'proved'", ":7:10: error: 'expect' needs"},
           {"[[question]]\nname = 'a'\nsecret = 'kye'", "'kye' is not defined.*audit.toml:4:1: note"},
           {"secret = 'key'\n[[question]]\nname = 'a'\n[[question]]\nname = 'a'", "two questions are named 'a'"},
           {"reset-cycles = 0\n[[question]]", ":4:16: error: a reset takes"},
           {"", "needs a table"}}) {
    const Ran ran = audit(questions);
    EXPECT_EQ(ran.status, 2);
    EXPECT_THAT(ran.errors, ContainsRegex(message));
  }
}

TEST_F(Audit, ACellOnThePageLeadsToItsTrace) {
  const Ran ran = hypersafe(
      {"flows", "rtl/block.v", "--reset", "!rst_n", "--secret", "key", "--split", "fast", "--html", "f.html"});
  EXPECT_EQ(ran.status, 1);
  EXPECT_THAT(ran.output, ContainsRegex("leaks +proved +proved +\\| +FALSE\n +leaks +leaks +proved +\\| +TRUE"));
  const std::string page = read("f.html");
  for (const int place : {0, 1, 2}) {
    EXPECT_THAT(page, HasSubstr(fmt::format("<td><a href=\"#p{}\">", place)));
    EXPECT_THAT(page, HasSubstr(fmt::format("<section id=\"p{}\"", place)));
  }
  EXPECT_THAT(page, HasSubstr("from key to ready, while fast = TRUE"));
  EXPECT_THAT(hypersafe({"flows", "rtl/block.v", "--secret", "key", "--split", "wdata"}).errors,
              HasSubstr("limit of 1024 values"));
}

TEST_F(Audit, NoLineIsWiderThanTheTerminal) {
  write("wide.v",
        "module wide(input clk, input [4095:0] key, output reg [4095:0] a_very_long_name_for_what_is_observed);\n"
        "always @(posedge clk) a_very_long_name_for_what_is_observed <= ~(key & (4096'd1 << 2001)); endmodule");
  for (const std::size_t columns : {40, 80}) {
    for (const char* const option : {"--stats", "--all"}) {
      const Ran ran = run(
          {"env", fmt::format("COLUMNS={}", columns), HYPERSAFE_PROGRAM, "check", "wide.v", "--secret", "key", option});
      EXPECT_THAT(ran.output, HasSubstr("key[2001]"));
      for (const std::string& line : split(ran.output, '\n')) EXPECT_LE(line.size(), columns) << line;
    }
  }
  const Json path = hypersafe({"check", "wide.v", "--secret", "key", "--json"}).result()["path"];
  EXPECT_EQ(path.back(), Json::parse(R"({"step": 1, "signal": "a_very_long_name_for_what_is_observed", "bits": "[2001]",
                                         "file": "wide.v", "line": 2})"));
}

TEST_F(Audit, ALeakBehindABusAndManyRoundsIsFound) {
  const Ran ran = hypersafe({"flows", deep_design(), "--reset", "rst", "--secret", "key", "--json"});
  EXPECT_EQ(ran.status, 1);
  EXPECT_GT(ran.result()["traces"]["A"].size(), 90);
}

}  // namespace
}  // namespace hypersafe::testing
