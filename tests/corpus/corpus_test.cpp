#include <set>

#include "support/program.hpp"

namespace hypersafe::testing {
namespace {

/// As NuSMV records them: a model without a trace meets every spec.
std::string verdicts_of(const Json& results, const std::string& kind) {
  std::string letters;
  for (const Json& result : results) {
    if (result["kind"] != kind) continue;
    const bool is_true = result["verdict"] == "holds" || result["reason"] == "no_traces";
    const std::string letter = is_true ? "T" : result["verdict"] == "violated" ? "F" : "?";
    letters += (letters.empty() ? "" : ",") + (kind == "compute" ? result["value"].dump() : letter);
  }
  return letters.empty() ? "-" : letters;
}

void expect_as_recorded(const std::string& file, const Row& row) {
  const Scratch scratch;
  const Ran counted = scratch.hypersafe({"states", file, "--json"});
  ASSERT_EQ(counted.status, 0) << counted.errors;
  EXPECT_EQ(counted.json()["states"].dump(), row.at("states"));
  EXPECT_EQ(counted.json()["diameter"].dump(), row.at("diameter"));
  EXPECT_EQ(counted.json()["deadlock"], row.at("deadlock") == "yes");
  const auto recorded = [&](const char* column) { return row.contains(column) ? row.at(column) : "-"; };
  const auto is_blank = [&](const char* column) { return recorded(column) == "-"; };
  const std::array columns{"ltl_verdicts", "invar_verdicts", "ctl_verdicts", "compute_values"};
  if (std::all_of(columns.begin(), columns.end(), is_blank)) return;
  const Json results = scratch.hypersafe({"check", file, "--json", "--deadlock", "ignore"}).json()["results"];
  EXPECT_EQ(verdicts_of(results, "ltl"), row.at("ltl_verdicts"));
  EXPECT_EQ(verdicts_of(results, "invar"), row.at("invar_verdicts"));
  if (!row.contains("ctl_verdicts")) return;
  EXPECT_EQ(verdicts_of(results, "ctl"), row.at("ctl_verdicts"));
  EXPECT_EQ(verdicts_of(results, "compute"), row.at("compute_values"));
}

TEST(Corpus, SmvModelsMatchNuSmv) {
  SKIP_WITHOUT_CORPUS();
  for (const Row& row : corpus_table("smv/expected.tsv")) {
    SCOPED_TRACE(row.at("file"));
    expect_as_recorded(corpus_file("smv/" + row.at("file")), row);
  }
}

TEST(Corpus, SmvSemanticsMatchNuSmvExceptForUnreachableFaults) {
  SKIP_WITHOUT_CORPUS();
  const std::set<std::string> unreachable{"range_unreachable.smv", "range_invar_guard.smv", "case_not_exhaustive.smv",
                                          "div_zero_unreachable.smv", "array_index_unreachable.smv"};
  for (const Row& row : corpus_table("smv/semantics/expected.tsv")) {
    SCOPED_TRACE(row.at("file"));
    const std::string file = corpus_file("smv/semantics/" + row.at("file"));
    if (row.at("result") == "accept") {
      expect_as_recorded(file, row);
    } else {
      EXPECT_EQ(Scratch().hypersafe({"states", file}).status, unreachable.contains(row.at("file")) ? 0 : 2);
    }
  }
}

TEST(Corpus, HyperLtlRowsGetTheirVerdicts) {
  SKIP_WITHOUT_CORPUS();
  for (const Row& row : corpus_table("hyperltl/expected.tsv")) {
    SCOPED_TRACE(row.at("name"));
    Arguments arguments{"check", "--json"};
    for (const std::string& model : split(row.at("models"), ' ')) arguments.push_back(corpus_file("hyperltl/" + model));
    arguments.push_back(corpus_file("hyperltl/" + row.at("spec")));
    const Ran ran = Scratch().hypersafe(arguments);
    ASSERT_LT(ran.status, 2) << ran.errors;
    EXPECT_EQ(ran.result()["verdict"], row.at("verdict"));
  }
}

}  // namespace
}  // namespace hypersafe::testing
