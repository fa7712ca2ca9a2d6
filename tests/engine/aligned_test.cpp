#include <fmt/core.h>

#include <deque>
#include <regex>

#include "support/loaded.hpp"
#include "support/naive_cut.hpp"
#include "support/random_problems.hpp"

namespace hypersafe::testing {
namespace {

/// A random condition for `at`, as text and as a function.
struct AtCondition {
  std::string text;
  IsRead is_read = [](const Valuation&, const Valuation*) { return true; };
};

AtCondition random_reading(RandomProblems& random, Loaded& loaded) {
  const std::string atom = random.atom("A");
  const ExprId truth =
      read_spec(loaded.context, SourceFile("atom.hq", "forall A. " + atom), std::array{&loaded.model})[0]
          .property.body.nodes.back()
          .atom;
  const IsRead holds = [&loaded, truth](const Valuation& now, const Valuation*) {
    Evaluator evaluator(loaded.context);
    evaluator.look_at(now, now);
    return evaluator(truth).is(true);
  };
  const VarId first = random.below(loaded.model.variables.size());
  const VarId second = random.below(loaded.model.variables.size());
  const IsRead changes = [=](const Valuation& now, const Valuation* before) {
    return before == nullptr || now[first] != (*before)[first] || now[second] != (*before)[second];
  };
  const std::string plain = std::regex_replace(atom, std::regex(R"(\[A\])"), "");
  const std::string changed = fmt::format("changed(v{}, v{})", first, second);
  switch (random.below(5)) {
    case 0: return {changed, changes};
    case 1:
      return {changed + " & " + plain,
              [=](auto& now, auto* before) { return changes(now, before) && holds(now, before); }};
    case 2: return {"!" + changed, [=](auto& now, auto* before) { return !changes(now, before); }};
    default: return {plain, holds};
  }
}

/// A problem with `at`, and the same in lockstep on models that the reference has cut.
class CutProblem {
 public:
  CutProblem(unsigned seed, bool may_alternate) : random_(seed) {
    const std::string traces = std::string("ABC").substr(0, std::array{1, 2, 2, 3}[seed % 4]);
    model_text = random_.model({.most_variables = traces.size() == 1 ? 3U : 2U});
    stutters_ = random_.one_in(3);
    Loaded source(model_text);
    const NaiveGraph graph(source.context, source.model, stutters_);
    const AtCondition common = random_reading(random_, source);
    bool is_universal = !random_.one_in(3);
    for (const char trace : traces) {
      const bool is_plain = trace != 'A' && random_.one_in(4);
      const AtCondition reading = is_plain            ? AtCondition()
                                  : random_.one_in(2) ? common
                                                      : random_reading(random_, source);
      if (may_alternate && random_.one_in(3)) is_universal = !is_universal;
      const std::string quantifier = fmt::format("{} {}", is_universal ? "forall" : "exists", trace);
      spec += quantifier + (is_plain ? ". " : " at (" + reading.text + "). ");
      lockstep_spec_ += quantifier + ". ";
      const std::size_t most_states = std::array{200, 40, 14}[traces.size() - 1];
      const std::optional<std::string> cut =
          cut_naively(source.context, source.model, graph, reading.is_read, most_states);
      is_small = is_small && cut;
      if (cut) cut_texts_.push_back(*cut);
    }
    const std::string body =
        random_.one_in(2) ? random_.safety_formula(traces) : random_.formula(traces, 1 + random_.below(2));
    spec += body;
    lockstep_spec_ += body;
  }

  std::string model_text;
  std::string spec;
  bool is_small = true;

  Decision check(Options options) const {
    options.dead_ends = stutters_ ? DeadEnds::Stutter : DeadEnds::Ignore;
    return Loaded(model_text, spec).check(std::move(options));
  }

  Decision expected() const {
    Context context;
    std::deque<Model> models;
    std::vector<const Model*> by_trace;
    by_trace.reserve(cut_texts_.size());
    for (const std::string& text : cut_texts_)
      by_trace.push_back(&models.emplace_back(read_model(context, SourceFile("cut.smv", text))));
    const std::vector<Problem> problems = read_spec(context, SourceFile("lockstep.hq", lockstep_spec_), by_trace);
    const Budget budget({}, SIZE_MAX);
    return Checker(context, {.threads = 1, .dead_ends = DeadEnds::Ignore, .engine = "explicit"}, budget)
        .check(problems[0]);
  }

 private:
  RandomProblems random_;
  bool stutters_ = false;
  std::string lockstep_spec_;
  std::vector<std::string> cut_texts_;
};

void expect_same_answer(const Decision& result, const Decision& expected) {
  for (const std::string& note : result.notes) EXPECT_EQ(note.find("Internal error"), std::string::npos) << note;
  EXPECT_EQ(result.verdict, expected.verdict);
  EXPECT_EQ(result.reason, expected.reason);
  ASSERT_EQ(result.witness.has_value(), expected.witness.has_value());
  EXPECT_EQ(result.inner_rechecked, expected.inner_rechecked);
  if (!result.is_shortest || !expected.is_shortest) return;
  // The naive cut also has runs that guess wrongly that they have fallen silent. As inner candidates, they fail late.
  if (result.inner_rechecked) {
    EXPECT_LE(result.witness.value().prefix, expected.witness.value().prefix);
  } else {
    EXPECT_EQ(result.witness.value().prefix, expected.witness.value().prefix);
  }
}

TEST(AlignedRuns, AgreeWithANaiveCut) {
  std::map<Verdict, unsigned> verdicts;
  for (unsigned seed = 0, tried = 0; tried < seeds(3000) && !HasFailure(); ++seed) {
    const CutProblem problem(seed, true);
    if (!problem.is_small) continue;
    SCOPED_TRACE(fmt::format("seed {}\n{}{}", seed, problem.model_text, problem.spec));
    const Decision expected = problem.expected();
    const Reductions reductions = ++tried % 3 == 0 ? Reductions::none() : Reductions();
    EXPECT_NO_THROW(expect_same_answer(problem.check({.threads = 1 + tried % 2, .reductions = reductions}), expected));
    ++verdicts[expected.verdict];
  }
  EXPECT_GT(std::min(verdicts[Verdict::Holds], verdicts[Verdict::Violated]), seeds(3000) / 5);
}

TEST(AlignedRuns, SymbolicEnginesAgreeWithANaiveCut) {
  unsigned answered = 0;
  for (unsigned seed = 0, tried = 0; tried < seeds(120) && !HasFailure(); ++seed) {
    const CutProblem problem(seed, false);
    if (!problem.is_small) continue;
    SCOPED_TRACE(fmt::format("seed {}\n{}{}", seed, problem.model_text, problem.spec));
    const Decision result = problem.check({.engine = ++tried % 3 == 0 ? "abc" : "relational"});
    if (result.reason == Reason::TooWide) continue;
    expect_same_answer(result, problem.expected());
    ++answered;
  }
  EXPECT_GT(answered, seeds(120) / 2);
}

// Some trajectory pairs any two positions, so these say the same without one.
TEST(Trajectories, AllOfThemPairEveryTwoPositions) {
  for (unsigned seed = 0; seed < seeds(400) && !HasFailure(); ++seed) {
    RandomProblems random(seed);
    std::string model = random.model({.most_variables = 2});
    for (const char* name : {"p", "q"})
      model +=
          fmt::format("DEFINE {} := {};\n", name, std::regex_replace(random.atom("A"), std::regex(R"(\[A\])"), ""));
    const auto [stretched, plain] = random.pick<std::pair<const char*, const char*>>(
        {{"G (p[A][t] | q[B][t])", "G p[A] | G q[B]"},
         {"F (p[A][t] & q[A][t]) | G F q[B][t]", "F (p[A] & q[A]) | G F q[B]"},
         {"(p[A][t] U q[A][t]) -> G (p[B][t] -> X p[B][t])", "(p[A] U q[A]) -> G (p[B] -> X p[B])"},
         {"G (p[A][t] -> X q[A][t]) | G q[B][t]", "G (p[A] -> q[A] & X q[A]) | G q[B]"}});
    SCOPED_TRACE(model + stretched);
    const Options options{.dead_ends = random.pick<DeadEnds>({DeadEnds::Compare, DeadEnds::Ignore, DeadEnds::Stutter})};
    const Decision result = Loaded(model, std::string("Forall A . Forall B . A t . ") + stretched).check(options);
    const Decision expected = Loaded(model, std::string("forall A. forall B. ") + plain).check(options);
    EXPECT_EQ(result.verdict, expected.verdict);
    EXPECT_EQ(result.reason, expected.reason);
  }
}

}  // namespace
}  // namespace hypersafe::testing
