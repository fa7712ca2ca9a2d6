#include <boost/tokenizer.hpp>
#include <csignal>
#include <random>
#include <regex>
#include <thread>

#include "support/program.hpp"
#include "system/child.hpp"

// Each folder's expected.tsv has the `arguments` of `hypersafe check` in that folder, the right `outcome` (`a|b` for
// either), a pattern that the output must match (`says`), and `why`.
namespace hypersafe::testing {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> case_folders() {
  std::vector<std::string> names;
  for (const auto& entry : fs::directory_iterator(source_file("tests/cases"))) {
    if (entry.is_directory()) names.push_back(entry.path().filename());
  }
  std::sort(names.begin(), names.end());
  return names;
}

/// With a `pause`, the process is stopped for two seconds after so long.
void expect_row(const fs::path& folder, const Row& row, std::optional<std::chrono::milliseconds> pause = {}) {
  SCOPED_TRACE(row.at("arguments") + ": " + row.at("why"));
  Arguments command{"env", "PWD=" + folder.string(), HYPERSAFE_PROGRAM, "check"};
  using Separator = boost::escaped_list_separator<char>;
  for (const std::string& word : boost::tokenizer(row.at("arguments"), Separator("\\", " ", "'")))
    command.push_back(word);
  Child child(command, folder);
  if (pause) {
    std::this_thread::sleep_for(*pause);
    child.signal(SIGSTOP);
    std::this_thread::sleep_for(std::chrono::seconds(2));
    child.signal(SIGCONT);
  }
  const int status = child.finish(Budget());
  const std::string text = child.output + child.errors;
  const std::array outcomes{"holds", "violated", "error", "unknown"};
  ASSERT_TRUE(status >= 0 && status < 4) << status;
  EXPECT_LT(split(row.at("outcome"), '|').size(), 3U) << "this row accepts almost any outcome";
  EXPECT_THAT(split(row.at("outcome"), '|'), ::testing::Contains(outcomes[status])) << text;
  EXPECT_THAT(text, Not(::testing::ContainsRegex("nternal error|not expected")));
  EXPECT_TRUE(row.at("says") == "-" || std::regex_search(text, std::regex(row.at("says"), std::regex::icase))) << text;
}

bool can_run(const Row& row) {
  return find_program("slang") || !std::regex_search(row.at("arguments"), std::regex(R"(\.(s?v|f)\b)"));
}

void expect_rows(const std::string& name) {
  const fs::path folder = source_file("tests/cases/" + name);
  const std::vector<Row> rows = read_table(folder / "expected.tsv");
  EXPECT_FALSE(rows.empty());
  for (const Row& row : rows) {
    if (can_run(row)) expect_row(folder, row);
  }
  if (!std::all_of(rows.begin(), rows.end(), can_run)) GTEST_SKIP() << "the rows with Verilog need slang";
}

class Cases : public ::testing::TestWithParam<std::string> {};

TEST_P(Cases, EveryRowGetsItsOutcome) { expect_rows(GetParam()); }

INSTANTIATE_TEST_SUITE_P(Folders, Cases, ::testing::ValuesIn(case_folders()),
                         [](const auto& name) { return name.param; });

TEST(PausedCases, NoOutcomeDependsOnAPause) {
  const fs::path folder = source_file("tests/cases/engines");
  std::mt19937 random(1);
  std::vector<std::jthread> runs;
  for (const Row& row : read_table(folder / "expected.tsv")) {
    // A few at a time, since most of their time is the pause.
    if (runs.size() == 6) runs.clear();
    if (can_run(row)) runs.emplace_back(expect_row, folder, row, std::chrono::milliseconds(10 + random() % 800));
  }
}

/// The exit status and the parts of a result that no engine may change.
Json steady_part_of(Arguments arguments, bool is_paused) {
  arguments.insert(arguments.begin(), {HYPERSAFE_PROGRAM, "check", "--json"});
  Child child(arguments, source_file("tests/cases/core"));
  int status = 0;
  {
    const std::jthread pauser([&](const std::stop_token& stop) {
      while (is_paused && !stop.stop_requested()) {
        std::this_thread::sleep_for(std::chrono::milliseconds(3));
        child.signal(SIGSTOP);
        std::this_thread::sleep_for(std::chrono::milliseconds(30));
        child.signal(SIGCONT);
      }
    });
    status = child.finish(Budget());
  }
  const Json result = Json::parse(child.output).at("results").at(0);
  return {status, result["verdict"], result["reason"], result["vacuous"], result["notes"]};
}

class SteadyCases : public ::testing::TestWithParam<Arguments> {};

// Each of these has a search that follows its verdict, and that takes about as long as a brief one is given.
TEST_P(SteadyCases, GiveOneResultOnAnyThreadsAndUnderPauses) {
  if (GetParam()[0].ends_with(".sv")) {
    SKIP_WITHOUT("slang");
  }
  const auto on = [](const char* threads) {
    Arguments arguments = GetParam();
    arguments.insert(arguments.end(), {"--threads", threads});
    return arguments;
  };
  const Json alone = steady_part_of(on("1"), false);
  EXPECT_TRUE(alone[2] == "no_traces" || alone[3] == true) << alone;
  EXPECT_EQ(steady_part_of(on("2"), false), alone);
  EXPECT_EQ(steady_part_of(on("8"), false), alone);
  EXPECT_EQ(steady_part_of(on("2"), true), alone);
}

INSTANTIATE_TEST_SUITE_P(Core, SteadyCases,
                         ::testing::Values(Arguments{"dies.sv"}, Arguments{"never_triggered.smv"},
                                           Arguments{"assumption_ends.sv", "--secret", "key", "--observe", "out"}));

}  // namespace
}  // namespace hypersafe::testing
