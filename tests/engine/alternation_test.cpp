#include <fmt/core.h>

#include "support/loaded.hpp"
#include "support/random_problems.hpp"
#include "support/reference.hpp"
#include "witness/inner_traces.hpp"
#include "witness/replay.hpp"

namespace hypersafe::testing {
namespace {

// The checker confirms every witness by itself; this also looks for witnesses that it missed.
TEST(Alternation, MethodsAgreeAndMissNoShortLasso) {
  std::map<std::string, int> uses;
  for (unsigned seed = 0; seed < seeds(1200) && !HasFailure(); ++seed) {
    RandomProblems random(seed);
    const std::string model = random.model({.most_variables = 2});
    const std::string body = seed % 3 == 0 ? random.safety_formula("AB") : random.formula("AB", 1 + random.below(3));
    const std::string spec = (seed % 2 == 0 ? "forall A. exists B. " : "exists A. forall B. ") + body;
    const bool stutter = random.one_in(2);
    SCOPED_TRACE(model + spec);
    Loaded loaded(model, spec);
    const DeadEnds dead_ends = stutter ? DeadEnds::Stutter : DeadEnds::Ignore;
    const Result result = loaded.check({.dead_ends = dead_ends});
    ++uses[result.method];
    ASSERT_EQ(loaded.check({.dead_ends = dead_ends, .general_method = true}).verdict, result.verdict);
    const Result unreduced = loaded.check({.dead_ends = dead_ends, .reductions = Reductions::none()});
    ASSERT_EQ(unreduced.verdict, result.verdict);
    const bool agree =
        loaded.check({.dead_ends = stutter ? DeadEnds::Ignore : DeadEnds::Stutter}).verdict == result.verdict;
    ASSERT_EQ(loaded.check().reason == Reason::Deadlock, !agree);
    if (result.witness) {
      ASSERT_TRUE(result.inner_rechecked);
      ASSERT_EQ(unreduced.witness->prefix, result.witness->prefix);
    }
    if (result.witness || result.verdict == Verdict::Unknown) continue;
    const NaiveGraph graph(loaded.context, loaded.model, stutter);
    const Budget budget({}, SIZE_MAX);
    int lassos_left = 60;
    const auto is_wide = [&](std::size_t start) { return graph.steps[start].size() > 4; };
    const std::size_t most = std::any_of(graph.initial.begin(), graph.initial.end(), is_wide) ? 2 : 4;
    const Stuttering stuttering = stutter ? Stuttering::All : Stuttering::None;
    for_each_lasso(loaded.context, loaded.problems[0], graph, most, [&](const Witness& lasso) {
      ASSERT_TRUE(--lassos_left < 0 ||
                  witness::inner_traces_answer(loaded.context, loaded.problems[0], lasso, stuttering, budget));
    });
  }
  EXPECT_EQ(uses.size(), 3U);
}

Verdict verdict_of(const std::string& model, const std::string& spec) {
  return Loaded(model, spec).check({.dead_ends = DeadEnds::Ignore}).verdict;
}

TEST(Alternation, AFormulaAndItsNegationGetOppositeVerdicts) {
  for (unsigned seed = 0; seed < seeds(600) && !HasFailure(); ++seed) {
    RandomProblems random(seed);
    const std::string model = random.model({.most_variables = 2, .fairness = seed % 4 == 0});
    const std::string traces = std::string("ABC").substr(0, 1 + seed % 3);
    const std::string body = random.formula(traces, 1 + random.below(2));
    std::array<std::string, 2> prefixes;
    for (const char trace : traces) {
      const unsigned universal = random.below(2);
      prefixes[universal] += fmt::format("forall {}. ", trace);
      prefixes[1 - universal] += fmt::format("exists {}. ", trace);
    }
    const std::string spec = prefixes[0] + body;
    SCOPED_TRACE(model + spec);
    const Verdict verdict = verdict_of(model, spec);
    const Verdict opposite = verdict == Verdict::Holds      ? Verdict::Violated
                             : verdict == Verdict::Violated ? Verdict::Holds
                                                            : verdict;
    EXPECT_EQ(verdict_of(model, prefixes[1] + "!" + body), opposite);
  }
}

// Quantifiers over separate conjuncts commute, which checks two alternations against one.
TEST(Alternation, DeeperPrefixesAgreeWithEquivalentShallowOnes) {
  for (unsigned seed = 0; seed < seeds(400) && !HasFailure(); ++seed) {
    RandomProblems random(seed);
    const std::string model = random.model({.most_variables = 2, .fairness = seed % 4 == 0});
    const std::string first = random.formula("AB", 1);
    const std::string body = fmt::format("{} {} {}", first, seed % 2 == 0 ? "&" : "|", random.formula("AC", 1));
    SCOPED_TRACE(model + body);
    EXPECT_EQ(verdict_of(model, "forall A. exists B. forall C. " + body),
              verdict_of(model, "forall A. forall C. exists B. " + body));
  }
}

TEST(Automata, AgreeWithDirectEvaluationOnLassos) {
  for (unsigned seed = 0; seed < seeds(2000) && !HasFailure(); ++seed) {
    RandomProblems random(seed);
    const std::string model = random.model({.constraints = false, .fairness = false});
    const std::string spec = "exists A. " + random.formula("A", 2 + random.below(6));
    Loaded free(model, spec);
    const std::size_t length = 1 + random.below(6);
    Witness lasso{.traces = {Trace(length)}, .loop = random.below(length)};
    std::string pinned = fmt::format(
        "MODULE main VAR at : 0..{0};\nASSIGN init(at) := 0; next(at) := at = {0} ? {1} : at + 1;\n"
        "CONSTANTS lo, mid, hi, top;\n",
        length - 1, *lasso.loop);
    for (const Variable& variable : free.model.variables) {
      pinned += "DEFINE " + variable.name + " := case ";
      for (std::size_t at = 0; at < length; ++at) {
        lasso.traces[0][at].push_back(variable.domain.value(random.below(variable.domain.last_code() + 1)));
        pinned += fmt::format("at = {} : {}; ", at, variable.type.format(lasso.traces[0][at].back(), free.context));
      }
      pinned += "esac;\n";
    }
    lasso.traces[0].push_back(lasso.traces[0][*lasso.loop]);
    SCOPED_TRACE(pinned + spec);
    EXPECT_EQ(verdict_of(pinned, spec) == Verdict::Holds,
              witness::settles_formula(free.context, free.problems[0], lasso));
  }
}

}  // namespace
}  // namespace hypersafe::testing
