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
    const Decision result = loaded.check({.dead_ends = dead_ends});
    ++uses[result.method];
    ASSERT_EQ(loaded.check({.dead_ends = dead_ends, .general_method = true}).verdict, result.verdict);
    const Decision unreduced = loaded.check({.dead_ends = dead_ends, .reductions = Reductions::none()});
    ASSERT_EQ(unreduced.verdict, result.verdict);
    expect_same_for_any_threads(loaded, {.dead_ends = dead_ends}, result);
    expect_same_for_any_threads(loaded, {.dead_ends = dead_ends, .reductions = Reductions::none()}, unreduced);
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
  EXPECT_EQ(uses.size(), 5U);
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

// The walk's levels and sets are large enough for all workers to number states at once.
TEST(Alternation, LargeProductsGiveOneAnswerForAnyThreadsAndMethod) {
  std::map<Verdict, int> verdicts;
  for (unsigned seed = 0; seed < std::max(seeds(40), 6U) && !HasFailure(); ++seed) {
    RandomProblems random(seed);
    const bool is_safety = seed % 2 == 0;
    const unsigned size = is_safety ? 18 + random.below(8) : 5 + random.below(3);
    const std::string model = fmt::format(
        "MODULE main IVAR jump : 0..1; VAR x : 0..{};\nASSIGN init(x) := 0; next(x) := (x * {} + jump * {} + 1) mod "
        "{};\n{}",
        size - 1, 1 + random.below(6), 1 + random.below(5), size, seed % 4 == 3 ? "JUSTICE x mod 3 = 1\n" : "");
    const std::string alike = fmt::format("(x[A] + x[B]) mod {0} != x[C] mod {0}", 2 + random.below(4));
    const auto form = random.pick<std::string>({"X X X G ({})", "X X G ({0} | X {0})"});
    const std::string spec = "forall A. forall B. exists C. " +
                             fmt::format(fmt::runtime(is_safety || seed % 4 == 3 ? form : "F G ({})"), alike);
    SCOPED_TRACE(model + spec);
    Loaded loaded(model, spec);
    const Decision result = loaded.check();
    ++verdicts[result.verdict];
    expect_same_for_any_threads(loaded, {}, result);
    const Options plain{.reductions = Reductions::none()};
    const Decision unreduced = loaded.check(plain);
    ASSERT_EQ(unreduced.verdict, result.verdict);
    expect_same_for_any_threads(loaded, plain, unreduced);
    ASSERT_TRUE(!result.witness || (result.inner_rechecked && unreduced.witness->prefix == result.witness->prefix));
  }
  EXPECT_GT(verdicts[Verdict::Holds] * verdicts[Verdict::Violated], 0);
}

// A game that is won wrongly would be a wrong verdict, so most of these models are fair and most bodies are live.
TEST(Alternation, TheGameProvesOnlyWhatComplementationDoes) {
  unsigned games = 0;
  for (unsigned seed = 0; seed < seeds(1500) && !HasFailure(); ++seed) {
    RandomProblems random(seed);
    std::string model = random.model({.most_variables = 2, .constraints = seed % 4 == 0});
    const auto form = random.pick<std::string>(
        {"G ({0})", "G F ({0})", "F G ({0})", "G ({1} -> F {0})", "G F ({1}) -> G F ({0})", "G ({1} <-> X {0})"});
    const std::array atoms{random.atom("AB"), random.atom("A")};
    const std::string spec = "forall A. exists B. " + fmt::format(fmt::runtime(form), atoms[0], atoms[1]);
    SCOPED_TRACE(model + spec);
    Loaded loaded(model, spec);
    const Decision result = loaded.check({.dead_ends = DeadEnds::Ignore, .reductions = {.first_look = false}});
    games += result.method == "a simulation game" ? 1 : 0;
    ASSERT_EQ(result.verdict, loaded.check({.dead_ends = DeadEnds::Ignore, .reductions = {.game = false}}).verdict);
  }
  EXPECT_GT(games, seeds(1500) / 10);
}

/// It has one of the first `forms` of a list. From the fifth on, they alternate twice.
std::string formula_with_outer_part(RandomProblems& random, unsigned forms) {
  struct Form {
    const char* text;
    const char* outer;
    const char* inner;
  };
  constexpr std::array<Form, 6> kForms{{{"forall A. exists B. ({}) -> ({})", "A", "AB"},
                                        {"forall A. exists B. ({}) | ({})", "A", "AB"},
                                        {"exists A. forall B. ({}) & ({})", "A", "AB"},
                                        {"forall A. forall B. exists C. ({}) -> ({})", "AB", "BC"},
                                        {"forall A. exists B. forall C. ({}) -> ({})", "A", "BC"},
                                        {"exists A. forall B. exists C. ({}) & ({})", "A", "BC"}}};
  const auto part_on = [&](const std::string& traces) {
    const auto part = random.pick<std::string>({"G ({0})", "F ({0})", "G F ({0})", "F G ({0})", "G F ({0}) & G F ({1})",
                                                "G ({0} -> F {1})", "G ({0} -> Y {1})"});
    const std::array atoms{random.atom(traces), random.atom(traces)};
    return fmt::format(fmt::runtime(part), atoms[0], atoms[1]);
  };
  const Form form = kForms[random.below(forms)];
  const std::array parts{part_on(form.outer), part_on(form.inner)};
  return fmt::format(fmt::runtime(form.text), parts[0], parts[1]);
}

// The general method complements the whole body, and plays no game.
TEST(Alternation, ThePartOnOuterTracesMeansTheSameOutsideTheComplement) {
  std::map<std::string, unsigned> uses;
  for (unsigned seed = 0; seed < seeds(800) && !HasFailure(); ++seed) {
    RandomProblems random(seed);
    const std::string model =
        random.model({.most_variables = 2, .constraints = seed % 4 == 0, .fairness = seed % 3 == 0});
    const std::string spec = formula_with_outer_part(random, 6);
    SCOPED_TRACE(model + spec);
    Loaded loaded(model, spec);
    const Options options{.dead_ends = DeadEnds::Ignore, .reductions = {.first_look = seed % 2 == 0}};
    const Decision result = loaded.check(options);
    ++uses[result.method];
    ASSERT_EQ(result.verdict, loaded.check({.dead_ends = DeadEnds::Ignore, .general_method = true}).verdict);
    expect_same_for_any_threads(loaded, options, result);
  }
  EXPECT_GT(uses["a simulation game"], seeds(800) / 20);
  EXPECT_GT(uses["subset construction"], 0U);
}

/// The checker replays each witness, and looks for inner traces that answer it. The result has the numbers of proofs
/// and of witnesses.
std::array<unsigned, 2> expect_explicit_verdict_or_none(const std::string& engine, unsigned problems) {
  std::array<unsigned, 2> answers{};
  for (unsigned seed = 0; seed < problems && !::testing::Test::HasFailure(); ++seed) {
    RandomProblems random(seed);
    const std::string model =
        random.model({.most_variables = 2, .constraints = seed % 4 == 0, .fairness = seed % 3 == 0});
    const std::string spec = seed % 2 == 0
                                 ? formula_with_outer_part(random, 4)
                                 : "forall A. exists B. " + (seed % 4 == 1 ? random.safety_formula("AB")
                                                                           : random.formula("AB", 1 + random.below(3)));
    SCOPED_TRACE(model + spec);
    Loaded loaded(model, spec);
    const Decision listed = loaded.check({.dead_ends = DeadEnds::Ignore});
    const Decision result = loaded.check({.dead_ends = DeadEnds::Ignore, .engine = engine});
    if (engine == "bdd" && listed.witness && listed.is_shortest && listed.witness->prefix) {
      const Options bounded{.dead_ends = DeadEnds::Ignore, .depth = *listed.witness->prefix - 1, .engine = engine};
      const Decision cut = loaded.check(bounded);
      EXPECT_TRUE(cut.verdict == Verdict::Unknown || (cut.witness->loop && cut.witness->length() <= bounded.depth));
    }
    if (result.verdict == Verdict::Unknown && result.reason != Reason::NoTraces) continue;
    EXPECT_EQ(result.verdict, listed.verdict);
    ++answers[result.witness ? 1 : 0];
    if (!result.witness || !listed.witness) continue;
    EXPECT_TRUE(result.inner_rechecked);
    EXPECT_TRUE(!result.is_shortest || result.witness->prefix == listed.witness->prefix);
  }
  return answers;
}

TEST(Alternation, DiagramsGiveTheVerdictOfTheExplicitEngineOrNone) {
  const unsigned problems = std::max(seeds(1200), 60U);
  for (const unsigned answers : expect_explicit_verdict_or_none("bdd", problems)) EXPECT_GT(answers, problems / 10);
}

// The playground has no SAT solver, and leaves this out by its name.
TEST(Alternation, SymbolicEnginesGuessOnlyTrueWitnesses) {
  const unsigned problems = std::max(seeds(100), 20U);
  EXPECT_GT(expect_explicit_verdict_or_none("bounded", problems)[1], problems / 10);
}

TEST(Alternation, SymbolicEnginesProveOnlyTrueFormulasByCopiedChoices) {
  const unsigned problems = std::max(seeds(100), 40U);
  EXPECT_GT(expect_explicit_verdict_or_none("abc", problems)[0], problems / 20);
}

TEST(Alternation, DiagramsLookTwoStepsAhead) {
  const auto verdict_on = [](const std::string& later) {
    return Loaded("MODULE main IVAR i : boolean; VAR o : boolean;",
                  "forall A. exists B. G (o[B] <-> " + later + " i[A])")
        .check({.engine = "bdd"})
        .verdict;
  };
  EXPECT_EQ(verdict_on("X X"), Verdict::Holds);
  EXPECT_EQ(verdict_on("X X X X"), Verdict::Unknown);
}

// Some of these flags do not stay set, some steps read a card again, and some formulas read one after step 0.
TEST(Alternation, ForgettingSpentConstantsChangesNoAnswer) {
  unsigned smaller = 0;
  const unsigned problems = std::max(seeds(400), 40U);
  for (unsigned seed = 0; seed < problems && !HasFailure(); ++seed) {
    RandomProblems random(seed);
    const auto one_of = [&](const std::vector<std::string>& texts) { return random.pick(texts); };
    const std::array parts{
        one_of({"!seen[pick]", "!seen[pick]", "!seen[0]", "!seen[0] | !seen[1]", "out = 0"}),
        one_of({"0", "out", "(out + 1) mod 3", "{0, out}"}),
        one_of({"", "", "& out != 2"}),
        one_of({"", "", "FAIRNESS out = 0", "FAIRNESS out = card[0]", "TRANS next(out) != card[1] | !seen[0]"}),
        one_of({"card[0][A] = card[1][B]", "card[0][A] != card[0][B]", "X card[1][A] = card[0][B]", "TRUE"}),
        one_of({"G out[A] = out[B]", "F G out[A] = out[B]", "G F out[A] != out[B]", "G (seen[0][A] -> out[B] > 0)"})};
    const std::string model = fmt::format(
        "MODULE main FROZENVAR card : array 0..1 of 0..2; IVAR pick : 0..1; VAR seen : array 0..1 of boolean; out : "
        "0..2;\n"
        "ASSIGN init(out) := 0; next(out) := case {} : card[pick]; TRUE : {}; esac; init(seen[0]) := FALSE;\n"
        "init(seen[1]) := FALSE; next(seen[0]) := (seen[0] | pick = 0) {}; next(seen[1]) := seen[1] | pick = 1;\n{}\n",
        parts[0], parts[1], parts[2], parts[3]);
    const std::string spec = fmt::format("forall A. exists B. ({}) & {}", parts[4], parts[5]);
    SCOPED_TRACE(model + spec);
    Loaded loaded(model, spec);
    const Decision result = loaded.check({.reductions = {.bisimulation = false}});
    const Decision plain = loaded.check({.reductions = {.bisimulation = false, .spent_constants = false}});
    ASSERT_EQ(result.verdict, plain.verdict);
    ASSERT_TRUE(!result.witness || result.witness->prefix == plain.witness->prefix);
    smaller += result.stats.model_states < plain.stats.model_states ? 1 : 0;
  }
  EXPECT_GT(smaller, problems / 10);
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
