#include <fmt/core.h>

#include <cmath>

#include "problem/late_choices.hpp"
#include "support/loaded.hpp"
#include "support/random_problems.hpp"
#include "support/reference.hpp"

namespace hypersafe::testing {
namespace {

/// All reductions, none, and each alone.
std::vector<Reductions> reduction_sets() {
  std::vector<Reductions> sets{{}, Reductions::none()};
  for (bool Reductions::*const one :
       {&Reductions::cone, &Reductions::free_inputs, &Reductions::cases, &Reductions::join, &Reductions::bisimulation,
        &Reductions::symmetry, &Reductions::stepwise, &Reductions::rows, &Reductions::first_look,
        &Reductions::classes}) {
    sets.emplace_back(Reductions::none()).*one = true;
  }
  return sets;
}

struct Expected {
  Verdict verdict = Verdict::Unknown;
  std::optional<std::size_t> length;
  std::optional<std::size_t> settled_length;
  std::optional<std::size_t> fault_length;
  bool has_dead_end = false;
};

Expected expected_of(const Loaded& loaded, bool stutter) {
  const Problem& problem = loaded.problems[0];
  const NaiveGraph graph(loaded.context, loaded.model, stutter);
  const NaiveAnswer answer = check_naively(loaded.context, problem, std::vector(problem.models.size(), &graph));
  const Verdict verdict =
      answer.has_witness == problem.property.quantifiers[0].universal ? Verdict::Violated : Verdict::Holds;
  return {answer.has_traces ? verdict : Verdict::Unknown, answer.length, answer.settled_length, graph.fault_length,
          graph.has_dead_end};
}

void expect_as(const Decision& result, const Expected& expected) {
  ASSERT_EQ(result.verdict, expected.verdict);
  if (expected.verdict == Verdict::Unknown) {
    ASSERT_EQ(result.reason, Reason::NoTraces);
  } else if (result.witness && result.witness->prefix && expected.settled_length) {
    ASSERT_EQ(result.witness->prefix, expected.settled_length);
  } else if (result.witness && result.witness->prefix && expected.length) {
    ASSERT_EQ(result.witness->prefix, expected.length);
  }
}

/// Checks under both readings of dead ends, and under the default, which compares them.
void compare_with_reference(const std::string& model, const std::string& spec) {
  SCOPED_TRACE(model + spec);
  Loaded loaded(model, spec);
  const Expected ignoring = expected_of(loaded, false);
  const Expected stuttering = ignoring.has_dead_end ? expected_of(loaded, true) : ignoring;
  for (const Reductions& reductions : reduction_sets()) {
    expect_as(loaded.check({.dead_ends = DeadEnds::Ignore, .reductions = reductions}), ignoring);
    if (ignoring.has_dead_end)
      expect_as(loaded.check({.dead_ends = DeadEnds::Stutter, .reductions = reductions}), stuttering);
  }
  expect_as(loaded.check({.dead_ends = DeadEnds::Ignore, .general_method = true}), ignoring);
  const Decision compared = loaded.check();
  ASSERT_EQ(compared.dead_end.has_value(), ignoring.has_dead_end);
  if (ignoring.verdict == stuttering.verdict) {
    expect_as(compared, ignoring);
  } else {
    ASSERT_EQ(compared.reason, Reason::Deadlock);
  }
  expect_same_for_any_threads(loaded, {}, compared);
}

std::string some_traces(unsigned seed) { return std::string("ABC").substr(0, 1 + seed % 3); }

TEST(Differential, SafetyAgreesWithTheReference) {
  for (unsigned seed = 0; seed < seeds(2400) && !HasFailure(); ++seed) {
    RandomProblems random(seed);
    const std::string traces = some_traces(seed);
    const std::string model = random.model({.most_variables = traces.size() == 3 ? 2U : traces.size() == 2 ? 3U : 4U});
    compare_with_reference(model, universal_prefix(traces) + random.safety_formula(traces));
  }
}

TEST(Differential, AnyBodyAgreesWithTheReference) {
  for (unsigned seed = 0; seed < seeds(1600) && !HasFailure(); ++seed) {
    RandomProblems random(seed);
    const std::string traces = seed % 2 == 0 ? "A" : "AB";
    const std::string model = random.model({.most_variables = seed % 2 == 0 ? 3U : 2U});
    const std::string prefix = !random.one_in(3) ? universal_prefix(traces)
                               : traces == "A"   ? "exists A. "
                                                 : "exists A. exists B. ";
    compare_with_reference(model, prefix + random.formula(traces, 1 + random.below(3)));
  }
}

/// Actions that read only some inputs, and a phase that only the public ones steer. Some seeds add dead ends.
std::string model_with_actions(RandomProblems& random) {
  const auto any_of = [&](std::initializer_list<const char*> texts) {
    return texts.begin()[random.below(texts.size())];
  };
  const auto arms = [&](std::initializer_list<const char*> guards, std::initializer_list<const char*> values) {
    std::string text = "case ";
    for (unsigned arm = random.below(3); arm < 3; ++arm)
      text += fmt::format("act = {} & {} : {}; ", random.below(4), any_of(guards), any_of(values));
    return text;
  };
  std::string text =
      "MODULE main IVAR act : 0..3; who : boolean; key : boolean; VAR phase : 0..2; x : 0..2; y : boolean;\n";
  text += "ASSIGN init(x) := 0; init(y) := FALSE;" + std::string(random.one_in(4) ? "" : "init(phase) := 0;");
  text += "next(phase) := " + arms({"who", "TRUE", "phase = 1", "!y"}, {"(phase + 1) mod 3", "0", "2"}) +
          "TRUE : phase; esac;\n";
  text += "next(x) := " + arms({"phase = 1", "phase = 2 & who", "key", "phase = 0"}, {"toint(key)", "2", "{0, 1}"}) +
          "TRUE : x; esac;\n";
  text += "next(y) := " + arms({"phase = 2", "phase = 1 & !who", "x = 2"}, {"x = 1", "who", "TRUE"}) +
          "TRUE : FALSE; esac;\n";
  text += fmt::format("DEFINE shown := {} ? act : toint(who);\n", any_of({"key", "y", "key & phase = 1"}));
  return text + any_of({"", "", "", "TRANS x = 2 -> act = 1 & phase = 0\n", "JUSTICE who\n"});
}

TEST(Differential, CasesOfInputsAgreeWithTheReference) {
  const std::array premises{"G same(act, who)[A, B]", "G same(act, who)[A, B] & same(phase)[A, B]", "G same(act)[A, B]",
                            "G same(act, who, x)[A, B]", "G (same(act, who)[A, B] & (act[A] != 1 | !y[B]))"};
  const std::array claims{"G same(y)[A, B]",    "G (y[A] & who[A] -> y[B])", "G (x[A] != act[B] | !y[A])",
                          "G (y[A] -> F y[B])", "G same(phase)[A, B]",       "G same(shown)[A, B]"};
  for (unsigned seed = 0; seed < seeds(150) && !HasFailure(); ++seed) {
    RandomProblems random(seed);
    compare_with_reference(model_with_actions(random),
                           fmt::format("forall A. forall B. {} -> {}", premises[seed % 5], claims[seed / 5 % 6]));
  }
}

/// The fewest steps after which the reference reaches each value of the variable `x`.
std::map<Value, std::size_t> distances_of_x(const Context& context, const Model& model) {
  const NaiveGraph graph(context, model, false);
  std::map<Value, std::size_t> distances;
  std::set<std::size_t> level(graph.initial.begin(), graph.initial.end());
  for (std::size_t steps = 0; steps <= graph.diameter; ++steps) {
    for (const std::size_t state : std::exchange(level, {})) {
      distances.try_emplace(graph.states[state][0], steps);
      for (const NaiveGraph::Step& step : graph.steps[state]) level.insert(step.target);
    }
  }
  return distances;
}

TEST(Differential, ConstantsThatAreChosenLateReachWhatTheReferenceDoes) {
  for (unsigned seed = 0; seed < seeds(100) && !HasFailure(); ++seed) {
    RandomProblems random(seed);
    const std::function<std::string(int)> test = [&](int depth) -> std::string {
      const std::array atoms{"a", "b", "c", "x = 0", "x > 1", "next(c)"};
      if (depth == 0) return std::string(random.one_in(2) ? "!" : "") + '(' + atoms[random.below(atoms.size())] + ')';
      const unsigned form = random.below(3);
      return '(' + test(depth - 1) + std::array{" & ", " | ", " ? a : "}[form] + test(depth - 1) + ')';
    };
    const std::string text = fmt::format(
        "MODULE main VAR x : 0..4; FROZENVAR a : boolean; b : boolean; c : boolean; ASSIGN init(x) := 0;\n"
        "next(x) := x = 0 & {} ? 1 : x = 1 & {} ? 2 : x > 0 & {} ? 3 : x = 2 & {} ? 4 : 0; TRANS x < 2 | {}",
        test(1), test(2), test(2), test(1), test(2));
    SCOPED_TRACE(text);
    Loaded loaded(text);
    const LateChoices late(loaded.context.exprs, loaded.model, kFalse);
    EXPECT_EQ(distances_of_x(loaded.context, late.model()), distances_of_x(loaded.context, loaded.model));
  }
}

/// A program of ten unknown bits, which reads them one or two at a time.
std::string model_with_program(RandomProblems& random) {
  const auto bit = [&] {
    return random.one_in(3) ? std::string("code[at]") : fmt::format("code[{}]", random.below(10));
  };
  std::string text =
      "MODULE main FROZENVAR code : array 0..9 of boolean; key : array 0..6 of boolean;\n"
      "VAR at : 0..9; out : boolean; ASSIGN init(at) := 0; init(out) := FALSE;\n";
  text += fmt::format("next(at) := case at < 2 : at + 1; {} & out : {}; at = {} : {}; TRUE : {}; esac;\n", bit(),
                      random.below(10), 2 + random.below(7), random.below(10),
                      random.one_in(6) ? "at + 1" : "(at + 1) mod 10");
  text += fmt::format(
      "next(out) := case at = {} & {} : key[{}]; at > {} & ({} | {}) : key[at mod 7] & {}; TRUE : out & {}; esac;\n",
      1 + random.below(9), bit(), random.below(7), 1 + random.below(9), bit(), bit(), bit(), bit());
  return text + (random.one_in(5) ? "TRANS at = 5 -> " + bit() : "");
}

// The reference could not list these start states, so BDDs stand in for it. The conformance suite holds them to it.
TEST(Differential, ConstantsThatAreChosenLateGiveWhatBddsGive) {
  const std::array specs{"forall A. forall B. same(code)[A, B] -> G same(at)[A, B]",
                         "forall A. forall B. same(code)[A, B] & G same(at)[A, B] -> G (at[A] = 8 -> same(out)[A, B])",
                         "forall A. G !(at[A] = 7 & out[A] & !code[3][A])"};
  unsigned late = 0;
  for (unsigned seed = 0; seed < std::max(seeds(45), 9U) && !HasFailure(); ++seed) {
    RandomProblems random(seed);
    const std::string model = model_with_program(random);
    SCOPED_TRACE(model + specs[seed % 3]);
    Loaded loaded(model, specs[seed % 3]);
    const auto outcome = [&](const char* engine) {
      try {
        const Decision result = loaded.check({.dead_ends = DeadEnds::Ignore, .engine = engine});
        if (result.method.ends_with("as they are read")) {
          expect_same_for_any_threads(loaded, {.dead_ends = DeadEnds::Ignore}, result);
          ++late;
        }
        return std::pair(static_cast<int>(result.verdict), result.witness ? result.witness->answer_length() : 0);
      } catch (const ReachableFault& fault) {
        return std::pair(-1, fault.paths()[0].trace.size());
      }
    };
    EXPECT_EQ(outcome("explicit"), outcome("bdd"));
  }
  EXPECT_GT(late, 0U);
}

TEST(Differential, TheShallowerOfFaultAndViolationIsReported) {
  for (unsigned seed = 0; seed < seeds(1500) && !HasFailure(); ++seed) {
    RandomProblems random(seed);
    const std::string traces = seed % 2 == 0 ? "A" : "AB";
    const std::string model = random.model({.faults = true});
    const std::string spec = universal_prefix(traces) + random.safety_formula(traces);
    SCOPED_TRACE(model + spec);
    Loaded loaded(model, spec);
    const Expected expected = expected_of(loaded, false);
    if (!expected.fault_length) continue;
    // A lasso need not be shortest, so it may lose to a fault that a shorter one would beat.
    const bool needs_lasso = !expected.length && expected.verdict == Verdict::Violated;
    const bool fault_wins = !expected.length || *expected.fault_length <= *expected.length;
    for (const Reductions& reductions : reduction_sets()) {
      try {
        const Decision result = loaded.check({.dead_ends = DeadEnds::Ignore, .reductions = reductions});
        ASSERT_TRUE(needs_lasso || !fault_wins);
        expect_as(result, expected);
        ASSERT_TRUE(needs_lasso || result.witness.value().answer_length() < *expected.fault_length);
      } catch (const ReachableFault& fault) {
        ASSERT_TRUE(fault_wins) << fault.what();
        ASSERT_EQ(fault.paths()[0].trace.size(), expected.fault_length);
      }
    }
  }
}

TEST(Differential, CountsAgreeWithTheReference) {
  for (unsigned seed = 0; seed < seeds(1500) && !HasFailure(); ++seed) {
    const std::string model = RandomProblems(seed).model({.most_variables = 4});
    SCOPED_TRACE(model);
    Loaded loaded(model);
    const NaiveGraph graph(loaded.context, loaded.model, false);
    const Budget budget({}, SIZE_MAX);
    const Census census = Checker(loaded.context, {}, budget).count_states(loaded.model);
    EXPECT_EQ(census.states, std::to_string(graph.states.size()));
    EXPECT_EQ(census.diameter, graph.diameter);
    EXPECT_EQ(census.dead_end.has_value(), graph.has_dead_end);
  }
}

// These products are large enough for parallel levels, growing stores, stepping by copies and stepping by rows.
TEST(Differential, DenseProductsAgreeWithTheReference) {
  std::map<std::string, int> uses;
  for (unsigned seed = 0; seed < std::max(seeds(16), 4U) && !HasFailure(); ++seed) {
    RandomProblems random(seed);
    const bool is_wide = seed % 2 == 0;
    const unsigned size = is_wide ? 34 + 2 * random.below(4) : 100 + 2 * random.below(14);
    const unsigned factor = random.pick<unsigned>({7, 11, 13});
    const std::string model = fmt::format(
        "MODULE main IVAR jump : 0..{}; VAR x : 0..{};\nASSIGN init(x) := 0; next(x) := (x * {} + jump * {} + 1) "
        "mod {};\n",
        is_wide ? 11 : 4, size - 1, factor, is_wide ? 2 : 14, size);
    const unsigned target = size + random.below(size - 4);
    const auto form = random.pick<std::string>(
        {"G (x[A] + x[B] != {})", "X X X X G (x[A] + x[B] != {})", "X X X G (x[A] + 3 * x[B] != {})"});
    const std::string spec =
        "forall A. forall B. " + fmt::format(fmt::runtime(form), seed % 4 < 2 ? target | 1 : target);
    SCOPED_TRACE(model + spec);
    Loaded loaded(model, spec);
    const Expected expected = expected_of(loaded, false);
    const Decision plain = loaded.check({.reductions = Reductions::none()});
    for (Reductions reductions : reduction_sets()) {
      reductions.classes = false;
      const Options options{.reductions = reductions, .measure_reductions = true};
      const Decision result = loaded.check(options);
      expect_as(result, expected);
      expect_same_for_any_threads(loaded, options, result);
      if (!reductions.symmetry && !reductions.bisimulation) {
        EXPECT_EQ(result.stats.states, plain.stats.states);
      }
      for (const Saving& saving : result.stats.savings) ++uses[saving.reduction];
    }
  }
  for (const char* reduction : {"one copy at a time", "whole rows", "symmetry"})
    EXPECT_GT(uses[reduction], 0) << reduction;
}

// A wrong proof by classes would be a wrong verdict, so these formulas are of the kind that it often proves.
TEST(Differential, ClassesProveOnlyWhatHolds) {
  unsigned proofs = 0;
  for (unsigned seed = 0; seed < seeds(2000) && !HasFailure(); ++seed) {
    RandomProblems random(seed);
    const std::string traces = seed % 4 == 0 ? "ABC" : "AB";
    const std::string model = random.model({.most_variables = traces == "AB" ? 3U : 2U, .faults = seed % 8 == 1});
    const auto alike = [&] {
      return fmt::format("same(v{})[A, B{}]", model.find("v1 :") == std::string::npos ? 0 : random.below(2),
                         traces == "AB" || random.one_in(4) ? "" : ", C");
    };
    const auto form = random.pick<std::string>({"G {0} -> G {1}", "{1} W !{0}", "{0} -> X G {2}", "G {0} -> X X G {2}",
                                                "{0} & G {1} -> G ({2} -> X {2})", "G ({0} -> X {1})"});
    const std::array parts{alike(), alike(), random.atom(traces)};
    const std::string spec = universal_prefix(traces) + fmt::format(fmt::runtime(form), parts[0], parts[1], parts[2]);
    SCOPED_TRACE(model + spec);
    Loaded loaded(model, spec);
    // The reference keeps every edge of the product.
    constexpr double kMostEdges = 2e5;
    double edges = 0;
    for (const auto& steps : NaiveGraph(loaded.context, loaded.model, false).steps)
      edges += static_cast<double>(steps.size());
    if (std::pow(edges, traces.size()) > kMostEdges) continue;
    const Expected expected = expected_of(loaded, false);
    const Options options{.dead_ends = DeadEnds::Ignore,
                          .reductions = {.symmetry = seed % 3 != 0, .first_look = false}};
    try {
      const Decision result = loaded.check(options);
      proofs += result.method == "induction over classes of states" ? 1 : 0;
      ASSERT_FALSE(expected.fault_length && result.verdict == Verdict::Holds);
      if (!expected.fault_length) expect_as(result, expected);
      expect_same_for_any_threads(loaded, options, result);
    } catch (const ReachableFault&) {
      ASSERT_TRUE(expected.fault_length);
    }
  }
  EXPECT_GT(proofs, seeds(2000) / 8);
}

TEST(Differential, SpecsThatOnlyLookSymmetricAreNotSorted) {
  const std::string model =
      "MODULE main IVAR up : boolean; VAR x : 0..5; y : 0..2;\n"
      "ASSIGN init(x) := 0; init(y) := 0; next(x) := up & x < 5 ? x + 1 : x; next(y) := up ? y : (y + 1) mod 3;\n";
  for (const char* body : {"G (x[A] - x[B] != 3)", "G (x[B] - x[A] != 3)", "G (x[A] + y[B] != 7 | y[A] = y[B])",
                           "G (x[A] = x[B] -> y[A] <= y[B])", "G (x[A] + x[B] != 6 | up[B])",
                           "(x[A] <= x[B]) W (x[B] = 2 & x[A] = 0)", "G (x[A] = y[B] -> x[B] = y[A])"}) {
    compare_with_reference(model, std::string("forall A. forall B. ") + body);
  }
  compare_with_reference(model, "forall A. forall B. forall C. G (x[A] = x[B] & x[B] = 2 -> x[C] != 0)");
}

}  // namespace
}  // namespace hypersafe::testing
