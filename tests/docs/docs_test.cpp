#include <regex>

#include "support/program.hpp"

namespace hypersafe::testing {
namespace {

namespace fs = std::filesystem;
using Lines = std::span<const std::string>;

/// A line `...` stands for any number of lines.
bool matches(Lines expected, Lines found) {
  if (expected.empty()) return found.empty();
  if (expected[0] == "...")
    return matches(expected.subspan(1), found) || (!found.empty() && matches(expected, found.subspan(1)));
  return !found.empty() && found[0] == expected[0] && matches(expected.subspan(1), found.subspan(1));
}

std::vector<fs::path> pages() {
  std::vector<fs::path> all{source_file("README.md")};
  for (const auto& file : fs::directory_iterator(source_file("docs"))) {
    if (file.path().extension() == ".md") all.push_back(file);
  }
  std::sort(all.begin(), all.end());
  return all;
}

TEST(Docs, EveryCommandPrintsWhatItsPageShows) {
  int commands = 0;
  for (const fs::path& page : pages()) {
    const Scratch scratch;
    for (const char* folder : {"models", "specs"})
      fs::create_directory_symlink(source_file(folder), scratch.path() / folder);
    const std::string path = "PATH=" + fs::path(HYPERSAFE_PROGRAM).parent_path().string() + ':' + std::getenv("PATH");
    const std::vector<std::string> lines = split(read_bytes(page), '\n');
    bool is_console = false;
    for (std::size_t i = 0; i < lines.size(); ++i) {
      if (lines[i].starts_with("```")) is_console = lines[i] == "```console";
      if (!is_console || !lines[i].starts_with("$ ")) continue;
      std::string command = lines[i].substr(2);
      while (command.ends_with('\\')) command += '\n' + lines[++i];
      while (command.find("<<") != std::string::npos && lines[i + 1].starts_with("> "))
        command += '\n' + lines[++i].substr(2);
      std::vector<std::string> expected;
      while (!lines[i + 1].starts_with("$ ") && !lines[i + 1].starts_with("```")) expected.push_back(lines[++i]);
      if (command.find("models/hardware/") != std::string::npos && !find_program("slang")) continue;
      const Ran ran = scratch.run({"env", path, "bash", "-c", "exec 2>&1; " + command});
      EXPECT_TRUE(matches(expected, split(ran.output, '\n'))) << page << "\n$ " << command << '\n' << ran.output;
      ++commands;
    }
  }
  EXPECT_GT(commands, 20);
}

TEST(Docs, EveryLocalLinkLeadsToAFile) {
  const std::regex link(R"(\]\(([^)#:]+)[)#])");
  for (const fs::path& page : pages()) {
    for (const std::string& line : split(read_bytes(page), '\n')) {
      for (std::sregex_iterator found(line.begin(), line.end(), link); found != std::sregex_iterator(); ++found) {
        EXPECT_TRUE(fs::exists(page.parent_path() / found->str(1))) << page << found->str(1);
      }
    }
  }
}

TEST(Docs, FoldersIncludeOnlyThoseThatTheArchitectureListsAboveThem) {
  std::vector<std::string> order;
  for (const std::string& line : split(read_bytes(source_file("docs/architecture.md")), '\n')) {
    if (std::smatch row; std::regex_search(line, row, std::regex(R"(^\| `(\w+)/` \|)"))) order.push_back(row[1]);
  }
  const auto rank_of = [&](const std::string& folder) {
    return std::find(order.begin(), order.end(), folder) - order.begin();
  };
  const std::regex include(R"(^#include "(\w+)/)");
  for (const auto& file : fs::recursive_directory_iterator(source_file("src"))) {
    if (!file.is_regular_file()) continue;
    const std::string folder = *fs::relative(file, source_file("src")).begin();
    ASSERT_LT(rank_of(folder), std::ssize(order)) << folder << " is not listed";
    for (const std::string& line : split(read_bytes(file), '\n')) {
      std::smatch included;
      if (!line.starts_with("#include") || !std::regex_search(line, included, include) || included[1] == "hypersafe")
        continue;
      EXPECT_LE(rank_of(included[1]), rank_of(folder)) << file.path() << line;
    }
  }
}

TEST(Docs, ThePublicHeadersIncludeNoOthers) {
  for (const auto& file : fs::directory_iterator(source_file("include/hypersafe"))) {
    for (const std::string& line : split(read_bytes(file), '\n'))
      EXPECT_TRUE(!line.starts_with("#include \"") || line.starts_with("#include \"hypersafe/")) << file.path() << line;
  }
}

TEST(Docs, NoEngineIncludesAnother) {
  const std::regex include(R"(^#include "engines/(\w+)/)");
  for (const auto& file : fs::recursive_directory_iterator(source_file("src/engines"))) {
    if (!file.is_regular_file() || file.path().filename() == "registry.cpp") continue;
    const fs::path within = file.path().lexically_relative(source_file("src/engines"));
    for (const std::string& line : split(read_bytes(file), '\n')) {
      std::smatch included;
      if (!line.starts_with("#include") || !std::regex_search(line, included, include)) continue;
      EXPECT_THAT(included.str(1), ::testing::AnyOf("common", within.begin()->string())) << file.path();
    }
  }
}

}  // namespace
}  // namespace hypersafe::testing
