#include <fmt/core.h>
#include <gmock/gmock.h>

#include "spec/normal_form.hpp"
#include "support/loaded.hpp"
#include "support/naive_monitor.hpp"
#include "support/random_problems.hpp"
#include "support/reference.hpp"
#include "witness/replay.hpp"
#include "witness/truth.hpp"

// Every registered engine, alone, gives the reference's answer or gives up.
namespace hypersafe::testing {
namespace {

/// All of an outcome that may not depend on the engine.
struct Gist {
  std::string kind;
  /// Of a fault, or of a shortest prefix.
  std::optional<std::size_t> steps;

  bool operator==(const Gist&) const = default;
};

std::ostream& operator<<(std::ostream& out, const Gist& gist) {
  return out << gist.kind << (gist.steps ? fmt::format(" in {} steps", *gist.steps) : "");
}

struct Case {
  std::string model;
  std::string spec;
  /// A formula whose shortest example ends where an atom of the spec first faults and matters.
  std::string spec_fault;
  DeadEnds dead_ends = DeadEnds::Compare;
};

class Reference {
 public:
  explicit Reference(const Case& given)
      : case_(given),
        loaded_(given.model, given.spec),
        problem_(loaded_.problems[0]),
        is_universal_(problem_.property.quantifiers[0].universal) {
    spec::NormalForm form(loaded_.context.exprs, problem_.property.body);
    const spec::Goal goal = spec::witness_goal(form, problem_.property);
    is_finite_ = goal.is_finite && !goal.is_all_premises();
    // The naive monitor knows no premises inside a formula, and does not simplify one.
    const NaiveMonitor naive(problem_.property.body, !is_universal_);
    tells_length_ = !is_finite_ || (naive.is_finite() && naive.premises() == goal.premise_parts.size());
    shows_loop_ = goal.denies_eventuality;
    may_be_settled_ = spec::settled_conjuncts(form, problem_.property).has_value();
  }

  bool tells_length() const { return tells_length_; }
  /// A lasso is sought or shown, unless a prefix settles the formula.
  bool may_be_settled() const { return may_be_settled_; }
  /// A prefix is sought, but a lasso is shown.
  bool shows_loop() const { return shows_loop_; }

  /// More than one only where the naive search cannot tell the length of a shortest witness.
  std::vector<Gist> allowed() {
    std::vector<Gist> first = under(case_.dead_ends == DeadEnds::Stutter);
    const bool has_witness = first.back().kind == (is_universal_ ? "violated" : "holds");
    const bool compares = case_.dead_ends == DeadEnds::Compare && !loaded_.model.has_assumptions;
    if (!compares || first[0].kind == "fault" || has_witness) return first;
    std::vector<Gist> second = under(true);
    for (Gist& gist : second) {
      if (gist.kind != "fault") gist = gist.kind == first[0].kind ? first[0] : Gist{"deadlock"};
    }
    return second;
  }

 private:
  std::vector<Gist> under(bool stutter) {
    const NaiveGraph graph(loaded_.context, loaded_.model, stutter);
    const std::vector graphs(problem_.models.size(), &graph);
    NaiveAnswer answer = check_naively(loaded_.context, problem_, graphs);
    if (loaded_.model.has_assumptions && !stutter) answer.length = answer.length_of_any_prefix;
    if (is_finite_ && tells_length_) answer.has_witness = answer.length.has_value();
    std::optional<std::size_t> fault = graph.fault_length;
    if (!case_.spec_fault.empty()) {
      const auto watch =
          read_spec(loaded_.context, SourceFile("fault.hq", case_.spec_fault), std::array{&loaded_.model});
      const auto of_spec = check_naively(loaded_.context, watch[0], graphs).length_of_any_prefix;
      if (of_spec && (!fault || *of_spec < *fault)) fault = of_spec;
    }
    const Gist found{is_universal_ ? "violated" : "holds", is_finite_ && tells_length_ ? answer.length : std::nullopt};
    const Gist not_found{!answer.has_traces ? "no_traces" : is_universal_ ? "holds" : "violated"};
    if (!fault) return {answer.has_witness ? found : not_found};
    const Gist faults{"fault", fault};
    if (!answer.has_witness || !is_universal_ || *fault <= 1) return {faults};
    if (is_finite_ && tells_length_) return {answer.length < fault ? found : faults};
    return !is_finite_ && has_lasso_within(graph, *fault - 1) ? std::vector{found} : std::vector{faults, found};
  }

  bool has_lasso_within(const NaiveGraph& graph, std::size_t steps) {
    if (problem_.models.size() > 1 || witness::past_depth(problem_.property.body) != 0) return false;
    bool is_found = false;
    for_each_lasso(loaded_.context, problem_, graph, std::min<std::size_t>(steps, 3), [&](const Witness& lasso) {
      is_found = is_found || witness::settles_formula(loaded_.context, problem_, lasso);
    });
    return is_found;
  }

  const Case& case_;
  Loaded loaded_;
  const Problem& problem_;
  bool is_universal_;
  bool is_finite_ = false;
  bool tells_length_ = false;
  bool shows_loop_ = false;
  bool may_be_settled_ = false;
};

class Conformance : public ::testing::TestWithParam<std::string> {
 protected:
  /// An engine that starts a solver takes a hundred times as long on problems this small.
  static unsigned cases() {
    const bool runs_in_process = GetParam() == "relational" || GetParam() == "bounded";
    return seeds(GetParam() == "explicit" ? 1500 : GetParam() == "bdd" ? 600 : runs_in_process ? 200 : 80);
  }

  void expect_conformance(const Case& given, unsigned seed) {
    SCOPED_TRACE(fmt::format("{}{}\ndead ends: {}", given.model, given.spec, static_cast<int>(given.dead_ends)));
    Reference reference(given);
    std::vector<Gist> allowed = reference.allowed();
    // Without a depth, an engine that cannot prove takes long to give up.
    const bool is_bounded = seed % 5 == 4 || ((GetParam() == "concolic" || GetParam() == "bounded") && seed % 16 != 0);
    const std::optional<Gist> gist =
        gist_of(given, GetParam(), is_bounded ? std::optional(2 + seed % 4) : std::nullopt);
    ++asked_;
    if (!gist) return;
    if (gist->kind == "checked") {
      // Under the two readings, or with `exists`, the depth of the search says nothing about the verdict's.
      const bool is_within = allowed.size() == 1 && allowed[0].steps && allowed[0].steps <= gist->steps;
      EXPECT_FALSE(is_within && given.dead_ends != DeadEnds::Compare) << *gist << ", but " << allowed[0];
      return;
    }
    ++answered_;
    const bool is_settled = reference.may_be_settled() && gist->steps;
    const bool has_known_length = (reference.tells_length() && !is_settled) || gist->kind == "fault";
    for (Gist& own : allowed) {
      if (own.kind != "fault" && reference.shows_loop() && (!gist->steps || is_settled)) own.steps.reset();
    }
    EXPECT_THAT(allowed, ::testing::Contains(has_known_length ? *gist : Gist{gist->kind}));
    if (allowed.size() > 1 || !has_known_length) {
      EXPECT_EQ(gist, gist_of(given, "explicit", {}));
    }
  }

  void TearDown() override {
    RecordProperty("answered", fmt::format("{} of {}", answered_, asked_));
    EXPECT_GE(answered_, asked_ / 10) << "an engine that always gives up conforms to anything";
  }

  static DeadEnds any_reading(RandomProblems& random) {
    return random.pick<DeadEnds>({DeadEnds::Compare, DeadEnds::Compare, DeadEnds::Ignore, DeadEnds::Stutter});
  }

  /// A `forall` formula or, as often as a third, its negation under `exists`.
  static std::string quantified(RandomProblems& random, const std::string& traces, const std::string& body) {
    if (!random.one_in(3)) return universal_prefix(traces) + body;
    return existential_prefix(traces) + "!(" + body + ")";
  }

 private:
  /// Nothing if the engine gave up.
  static std::optional<Gist> gist_of(const Case& given, const std::string& engine, std::optional<std::size_t> depth) {
    Loaded loaded(given.model, given.spec);
    try {
      const Decision result = loaded.check({.dead_ends = given.dead_ends, .depth = depth, .engine = engine});
      for (const std::string& note : result.notes) EXPECT_EQ(note.find("Internal error"), std::string::npos) << note;
      if (result.reason == Reason::Depth) return Gist{"checked", depth};
      if (result.reason == Reason::NoTraces) return Gist{"no_traces"};
      if (result.reason == Reason::Deadlock) return Gist{"deadlock"};
      EXPECT_TRUE(!result.reason || (result.reason == Reason::TooWide && engine != "explicit"));
      if (result.reason || (result.witness && result.witness->prefix && !result.is_shortest)) return {};
      return Gist{result.verdict == Verdict::Holds ? "holds" : "violated",
                  result.witness ? result.witness->prefix : std::nullopt};
    } catch (const ReachableFault& fault) {
      return Gist{"fault", fault.paths()[0].trace.size()};
    }
  }

  unsigned asked_ = 0;
  unsigned answered_ = 0;
};

TEST_P(Conformance, OnSafetyWithOddRanges) {
  for (unsigned seed = 0; seed < cases() && !HasFailure(); ++seed) {
    RandomProblems random(seed);
    const std::string traces = seed % 3 == 0 ? "A" : "AB";
    const std::string model = random.model({.most_variables = traces == "A" ? 3U : 2U, .odd_numbers = true});
    const std::string spec = quantified(random, traces, random.safety_formula(traces));
    expect_conformance({model, spec, "", any_reading(random)}, seed);
  }
}

TEST_P(Conformance, OnCopiesThatShareInputsAndStarts) {
  for (unsigned seed = 0; seed < cases() && !HasFailure(); ++seed) {
    RandomProblems random(seed);
    const std::string circuit = random_circuit(random, 2, 3, seed % 4 == 0 ? 1 : 0);
    // Under assumptions, the reference knows neither premises on the state nor formulas about the past.
    const std::string premise = seed % 4 == 2 ? "same(l1)[A, B] & G same(i0, l0)[A, B] & !i0[A]"
                                              : random.pick<std::string>({"same(l0, l1, l2)[A, B] & G same(i0)[A, B]",
                                                                          "same(l0)[B, A] & G (i0[A] <-> i0[B])"});
    const std::string conclusion = seed % 4 == 1
                                       ? "X G (H (!o0[A] | l1[B]) -> same(l2, o1)[A, B])"
                                       : random.pick<std::string>({"G same(o1)[A, B]", "X X G same(l0, o0)[A, B]"});
    expect_conformance(
        {circuit, quantified(random, "AB", fmt::format("{} -> {}", premise, conclusion)), "", any_reading(random)},
        seed);
  }
}

TEST_P(Conformance, OnAnyBody) {
  for (unsigned seed = 0; seed < cases() && !HasFailure(); ++seed) {
    RandomProblems random(seed);
    const std::string traces = seed % 3 == 0 ? "AB" : "A";
    const std::string model = random.model({.most_variables = 2, .odd_numbers = seed % 2 == 0});
    const std::string body = random.formula(traces, 1 + random.below(3));
    // Each `<->` doubles the naive monitor.
    if (body.find("<->") != body.rfind("<->")) continue;
    const std::string spec = quantified(random, traces, body);
    expect_conformance({model, spec, "", any_reading(random)}, seed);
  }
}

TEST_P(Conformance, OnDeadEnds) {
  for (unsigned seed = 0, tried = 0; tried < cases() && !HasFailure(); ++seed) {
    RandomProblems random(seed);
    const std::string model = random.model();
    if (const Loaded loaded(model); !NaiveGraph(loaded.context, loaded.model, false).has_dead_end) continue;
    const std::string body = seed % 3 == 0 ? random.formula("A", 2) : random.safety_formula("A");
    const std::string spec = quantified(random, "A", body);
    expect_conformance({model, spec, "", any_reading(random)}, tried++);
  }
}

TEST_P(Conformance, OnFaultsOfTheModel) {
  for (unsigned seed = 0, tried = 0; tried < cases() && !HasFailure(); ++seed) {
    RandomProblems random(seed);
    const std::string model = random.model({.faults = true, .odd_numbers = seed % 4 == 0});
    // Most faults lie in the first step, where they leave nothing to weigh.
    const Loaded loaded(model);
    const std::size_t fault = NaiveGraph(loaded.context, loaded.model, false).fault_length.value_or(0);
    if (fault < 2 && seed % 32 != 0) continue;
    const std::string traces = tried % 3 == 0 ? "AB" : "A";
    const std::string body = tried % 2 == 0 ? random.safety_formula(traces) : random.formula(traces, 2);
    const std::string spec = quantified(random, traces, body);
    expect_conformance({model, spec, "", any_reading(random)}, tried++);
  }
}

TEST_P(Conformance, OnFaultsOfTheSpec) {
  // {0} faults where {1} holds.
  const std::vector<std::pair<std::string, std::string>> forms{{"G {0}", "{0} U {1}"},
                                                               {"X {0}", "X {1}"},
                                                               {"{0} & X X G {2}", "{1}"},
                                                               {"G ({2} -> X {0})", "F ({2} & X {1})"},
                                                               {"G {2} -> G {0}", "({2} & {0}) U ({2} & {1})"},
                                                               {"G {0} -> X G {2}", "{0} U {1}"},
                                                               {"X F {0}", "X (!{0} U {1})"}};
  for (unsigned seed = 0; seed < cases() && !HasFailure(); ++seed) {
    RandomProblems random(seed);
    const std::string traces = seed % 3 == 0 ? "AB" : "A";
    const std::string model = random.model({.most_variables = traces == "A" ? 3U : 2U, .faults = seed % 4 == 0});
    const auto [form, fault_form] = random.pick(forms);
    const auto [faulting, is_zero] = random.faulting_atom('A');
    const std::string other = random.atom(traces);
    const std::string spec = quantified(random, traces, fmt::format(fmt::runtime(form), faulting, is_zero, other));
    const std::string fault =
        existential_prefix(traces) + fmt::format(fmt::runtime(fault_form), faulting, is_zero, other);
    expect_conformance({model, spec, fault, any_reading(random)}, seed);
  }
}

TEST_P(Conformance, OnCircuitsWithAssumptions) {
  for (unsigned seed = 0; seed < cases() && !HasFailure(); ++seed) {
    RandomProblems random(seed);
    const std::string circuit = random_circuit(random, 2, 3, 1 + seed % 2);
    const auto body = random.pick<std::string>({"same(l0, l1, l2)[A, B] & G same(i0)[A, B] -> G same(o1)[A, B]",
                                                "G !i0[A] -> X X G (o0[A] | !l1[B])", "X G (o0[A] -> X l2[B])",
                                                "G F l0[A] -> F G (o1[A] | l1[B])", "F (o1[A] & !o0[B])"});
    const std::string spec = quantified(random, "AB", body);
    expect_conformance({circuit, spec, "", any_reading(random)}, seed);
  }
}

INSTANTIATE_TEST_SUITE_P(Engines, Conformance, ::testing::ValuesIn(engine_names()),
                         [](const auto& engine) { return engine.param; });

}  // namespace
}  // namespace hypersafe::testing
