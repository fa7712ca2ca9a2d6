#pragma once

#include <gmock/gmock.h>

#include <map>
#include <nlohmann/json.hpp>

#include "system/child.hpp"
#include "system/files.hpp"

namespace hypersafe::testing {

using ::testing::HasSubstr;
using ::testing::Not;
using Json = nlohmann::json;
using Arguments = std::vector<std::string>;

struct Ran {
  int status = 0;
  std::string output;
  std::string errors;

  Json json() const { return Json::parse(output); }
  /// The first result of `check --json`.
  Json result() const { return json().at("results").at(0); }
};

/// A folder of a test's own, in which it runs programs.
class Scratch {
 public:
  /// Returns `name`.
  std::string write(const std::string& name, std::string_view bytes) const;
  std::string read(const std::string& name) const;
  const std::filesystem::path& path() const { return folder_.path(); }

  Ran hypersafe(Arguments arguments, std::string_view input = "") const;
  Ran run(const Arguments& command, std::string_view input = "") const;

 private:
  TemporaryFolder folder_;
};

std::string read_bytes(const std::filesystem::path& path);
/// The path of a file of this repository.
std::string source_file(const std::string& relative);

/// The path of a file under HYPERSAFE_CORPUS; empty if that is not set.
std::string corpus_file(const std::string& relative);
using Row = std::map<std::string, std::string>;
/// The rows of a table, by the names in its first line.
std::vector<Row> read_table(const std::filesystem::path& file);
inline std::vector<Row> corpus_table(const std::string& relative) { return read_table(corpus_file(relative)); }
std::vector<std::string> split(std::string_view text, char separator);

}  // namespace hypersafe::testing

#define SKIP_WITHOUT(program) \
  if (!::hypersafe::find_program(program)) GTEST_SKIP() << (program) << " is not on PATH"

#define SKIP_WITHOUT_CORPUS() \
  if (::hypersafe::testing::corpus_file("").empty()) GTEST_SKIP() << "HYPERSAFE_CORPUS is not set"
