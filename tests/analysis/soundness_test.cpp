#include "analysis/answers.hpp"
#include "analysis/lint.hpp"
#include "analysis/naive_probes.hpp"
#include "analysis/random_programs.hpp"
#include "support/loaded.hpp"
#include "support/program.hpp"

namespace hypersafe::testing {
namespace {

using analysis::LintFinding;
using analysis::Probe;

std::vector<bool> ruled_out(Loaded& loaded, const InferredValues& inferred, const std::vector<Probe>& probes) {
  std::vector<analysis::Question> questions;
  questions.reserve(probes.size());
  for (const Probe& probe : probes) questions.push_back({probe});
  return analysis::rule_out(loaded.context.exprs, loaded.model, inferred, questions, Budget());
}

void expect_values_inferred(const Model& model, const NaiveGraph& graph, const InferredValues& inferred) {
  for (std::size_t state = 0; state < graph.states.size(); ++state) {
    for (VarId id = 0; id < model.variables.size(); ++id) {
      const bool is_input = model.variables[id].is_input();
      ASSERT_TRUE(is_input || inferred.reachable[id].contains(graph.states[state][id]));
      for (const NaiveGraph::Step& step : graph.steps[state])
        ASSERT_TRUE(inferred.reachable[id].contains(step.now[id]));
    }
  }
}

TEST(Soundness, RandomModelsStayInsideWhatIsInferredAndLinted) {
  const Budget budget;
  std::size_t dead_arms = 0;
  std::size_t faults = 0;
  for (unsigned seed = 0; seed < seeds(800) && !HasFailure(); ++seed) {
    const std::string text = random_model(seed);
    SCOPED_TRACE(text);
    Loaded loaded(text);
    const NaiveGraph graph(loaded.context, loaded.model, false);
    const InferredValues inferred = infer_values(loaded.context.exprs, loaded.model, budget);
    expect_values_inferred(loaded.model, graph, inferred);
    const std::vector<Probe> probes = arm_probes(loaded.context, loaded.model);
    const std::vector<bool> is_dead = ruled_out(loaded, inferred, probes);
    const std::vector<LintFinding> findings = analysis::lint(loaded.context, loaded.model, {}, budget).findings;
    for (std::size_t arm = 0; arm < probes.size(); ++arm) {
      const auto calls_dead = [&](const LintFinding& finding) {
        return finding.kind == LintFinding::Kind::DeadArm && finding.span.begin == loaded.model.arms[arm].span.begin;
      };
      if (!is_dead[arm] && std::none_of(findings.begin(), findings.end(), calls_dead)) continue;
      ++dead_arms;
      ASSERT_FALSE(is_met(loaded.context, graph, probes[arm])) << loaded.model.arms[arm].span.text();
    }
    const auto is_confirmed = [](const LintFinding& finding) { return finding.path.has_value(); };
    ASSERT_EQ(std::any_of(findings.begin(), findings.end(), is_confirmed), graph.fault_length.has_value());
    faults += graph.fault_length ? 1 : 0;
  }
  EXPECT_GT(dead_arms, 0U);
  EXPECT_GT(faults, 0U);
}

/// The count, or else the message of the fault.
std::string census_of(const std::string& text) {
  Loaded loaded(text);
  try {
    const Census census = Checker(loaded.context, {.threads = 1}, Budget()).count_states(loaded.model);
    return fmt::format("{} states, diameter {}, dead end {}", census.states, census.diameter,
                       census.dead_end.has_value());
  } catch (const ReachableFault& fault) {
    return fault.what();
  }
}

TEST(Soundness, AnIntegerMeansTheSameAsARangeThatIsLargeEnough) {
  std::size_t compared = 0;
  for (unsigned seed = 0; seed < seeds(200) && !HasFailure(); ++seed) {
    const std::string text = RandomProgram(seed).model("integer");
    const Loaded loaded(text);
    const auto is_small = [](const Variable& variable) {
      return !variable.is_inferred || variable.domain.range().within({-40, 40});
    };
    if (!std::all_of(loaded.model.variables.begin(), loaded.model.variables.end(), is_small)) continue;
    ++compared;
    EXPECT_EQ(census_of(text), census_of(RandomProgram(seed).model("-50..50"))) << text;
  }
  EXPECT_GT(compared, seeds(200) / 3);
}

ExprId is_outside(Exprs& exprs, ExprId value, const ValueSet& values) {
  ExprId is_inside = kFalse;
  for (const Interval run : values.runs()) {
    is_inside = exprs.either(is_inside, exprs.between(value, exprs.constant(run.low), exprs.constant(run.high)));
  }
  return exprs.negate(is_inside);
}

TEST(Soundness, CorpusModelsStayInsideTheirSignaturesAndTakeNoDeadArm) {
  SKIP_WITHOUT_CORPUS();
  std::size_t exhausted = 0;
  const Budget budget;
  for (const Row& row : corpus_table("smv/expected.tsv")) {
    SCOPED_TRACE(row.at("file"));
    Loaded loaded(read_bytes(corpus_file("smv/" + row.at("file"))));
    Exprs& exprs = loaded.context.exprs;
    const InferredValues inferred = infer_values(exprs, loaded.model, budget);
    const std::vector<Probe> arms = arm_probes(loaded.context, loaded.model);
    const std::vector<bool> is_dead = ruled_out(loaded, inferred, arms);
    std::vector<Probe> impossible{{Probe::When::State, kFalse}};
    for (std::size_t arm = 0; arm < arms.size(); ++arm) {
      if (is_dead[arm]) impossible.push_back(arms[arm]);
    }
    FaultAnalysis faults(exprs);
    for (const analysis::Signature& signature :
         analysis::profile_of(loaded.context, loaded.model, inferred, budget).signatures) {
      if (!signature.type || loaded.model.names.at(signature.name).term.is_set()) continue;
      const ExprId escapes = is_outside(exprs, loaded.model.names.at(signature.name).term.value, signature.values);
      if (escapes != kFalse) impossible.push_back(Probe::in(CaseArm::Place::Definition, escapes, exprs, faults));
    }
    const TotalModel total(exprs, loaded.model);
    analysis::ShortSearch search(loaded.context, total, impossible);
    search.run({seeds(100) * 1e7, Budget::kNoLimit}, budget);
    exhausted += search.is_exhaustive() ? 1 : 0;
    EXPECT_THAT(search.met(), ::testing::IsEmpty());
  }
  EXPECT_GT(exhausted, 30U);
}

}  // namespace
}  // namespace hypersafe::testing
