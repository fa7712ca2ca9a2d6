#include <deque>
#include <regex>

#include "language/random_source.hpp"
#include "model/actions.hpp"
#include "query/query.hpp"
#include "report/plain_smv/plain_smv.hpp"
#include "support/loaded.hpp"
#include "support/program.hpp"
#include "witness/walker.hpp"

namespace hypersafe::testing {
namespace {

/// A source, read for one question.
class Posed {
 public:
  Posed(const std::string& text, const std::vector<std::string>& parameters,
        const query::Request& request = {SpecQuestion()})
      : query_(context, query::load_sources(std::array{File("model.smv", text)}, {.parameters = parameters}), request,
               budget) {}

  Context context;
  Budget budget{std::nullopt, SIZE_MAX};

  const Model& model() const { return *query_.models()[0]; }
  std::size_t properties() const { return query_.properties().size(); }
  Decision check(std::size_t index, Options options = {.threads = 1, .engine = "explicit"}) {
    return Checker(context, std::move(options), budget).check(query_.properties().at(index)).result;
  }

  /// The count of states, and then the verdicts as NuSMV gives them: dead ends are no traces, and without any, all is
  /// true.
  std::vector<std::string> answers() {
    Options options{.threads = 1, .engine = "explicit"};
    options.dead_ends = DeadEnds::Ignore;
    std::vector all{Checker(context, options, budget).count_states(model()).states};
    for (std::size_t index = 0; index < properties(); ++index)
      all.emplace_back(std::array{"true", "false", "true"}.at(static_cast<std::size_t>(check(index, options).verdict)));
    return all;
  }

 private:
  query::Query query_;
};

Store store_of(const Context& context, const Model& model, const Valuation& valuation) {
  Store store;
  for (VarId id = 0; id < valuation.size(); ++id) {
    const Variable& variable = model.variables[id];
    if (variable.is_input()) continue;
    const auto& colours = RandomSource::kColours;
    store[variable.name] = static_cast<int>(
        variable.name == "c"
            ? std::find(colours.begin(), colours.end(), context.symbol_name(valuation[id])) - colours.begin()
            : valuation[id]);
  }
  return store;
}

/// The steps of each reachable state by the interpreter. Nothing if a state faults, or if there are too many.
std::optional<std::map<Store, std::set<RandomSource::Step>>> graph_of(const RandomSource& source,
                                                                      std::size_t most) try {
  std::map<Store, std::set<RandomSource::Step>> graph;
  for (std::vector<Store> pending = source.initial(); !pending.empty();) {
    const Store store = pending.back();
    pending.pop_back();
    if (graph.contains(store)) continue;
    if (graph.size() == most) return {};
    for (const RandomSource::Step& step : graph[store] = source.steps(store)) pending.push_back(step.next);
  }
  return graph;
} catch (const SourceFault&) {
  return {};
}

TEST(RandomSources, EveryStateHasTheStepsAndFaultsOfTheInterpreter) {
  std::size_t faults = 0;
  std::size_t compared = 0;
  for (unsigned seed = 0; seed < seeds(400); ++seed) {
    const RandomSource source(seed, true);
    SCOPED_TRACE(fmt::format("seed {}\n{}", seed, source.text));
    Posed posed(source.text, source.parameters);
    const Model& model = posed.model();
    witness::Walker walker(posed.context, model, posed.budget);
    Evaluator evaluator(posed.context);
    const VarId pick = posed.context.exprs[model.names.at("pick").term.value].variable();
    std::deque<Valuation> pending;
    std::set<Store> seen;
    for (const witness::Walker::Step& start : walker.steps(nullptr, {}, {}, SIZE_MAX))
      seen.insert(store_of(posed.context, model, pending.emplace_back(start.next)));
    ASSERT_THAT(seen, ::testing::UnorderedElementsAreArray(source.initial()));
    for (std::size_t visited = 0; !pending.empty() && visited < 25; ++visited, pending.pop_front()) {
      std::set<RandomSource::Step> expected;
      try {
        expected = source.steps(store_of(posed.context, model, pending.front()));
      } catch (const SourceFault&) {
        ASSERT_THROW(walker.steps(&pending.front(), {}, {}, SIZE_MAX), Error);
        ++faults;
        continue;
      }
      std::set<RandomSource::Step> found;
      for (const auto& [now, next] : walker.steps(&pending.front(), {}, {}, SIZE_MAX)) {
        const Store store = store_of(posed.context, model, next);
        found.insert({action_text(evaluator, model, now), static_cast<int>(now[pick]), store});
        if (seen.insert(store).second) pending.push_back(next);
      }
      ASSERT_TRUE(found == expected) << ::testing::PrintToString(store_of(posed.context, model, pending.front()));
      compared += found.size();
    }
  }
  EXPECT_GT(compared, 20 * seeds(400));
  EXPECT_GE(faults, seeds(400) / 20);
}

TEST(RandomSources, CountsAndInvariantsAreThoseOfTheInterpreterAlsoOnceExpanded) {
  std::size_t compared = 0;
  for (unsigned seed = 0; seed < seeds(200); ++seed) {
    const RandomSource source(seed, true);
    const auto graph = graph_of(source, 150);
    if (!graph) continue;
    SCOPED_TRACE(fmt::format("seed {}\n{}", seed, source.text));
    Posed posed(source.text, source.parameters);
    const std::vector<std::string> answers = posed.answers();
    const bool holds =
        std::all_of(graph->begin(), graph->end(), [&](const auto& own) { return source.meets_invariant(own.first); });
    ASSERT_EQ(answers.front(), std::to_string(graph->size()));
    ASSERT_EQ(answers.back(), holds ? "true" : "false");
    ASSERT_EQ(Posed(report::to_plain_smv(posed.context, posed.model()).text, {}).answers(), answers);
    ++compared;
  }
  EXPECT_GE(compared, seeds(200) / 4);
}

struct PairFindings {
  bool shows_difference = false;
  bool is_one_blocked = false;
};

/// Follows all pairs of runs that agree on `pick`, and on the actions that `shown` does not map to nothing.
PairFindings follow_pairs(const RandomSource& source, const std::map<Store, std::set<RandomSource::Step>>& graph,
                          const std::function<std::string(const std::string&)>& shown) {
  PairFindings findings;
  std::set<std::pair<const Store*, const Store*>> seen;
  std::vector<std::pair<const Store*, const Store*>> pending;
  const auto offer = [&](const Store& first, const Store& second) {
    const std::pair pair{&graph.find(first)->first, &graph.find(second)->first};
    if (seen.insert(pair).second) pending.push_back(pair);
  };
  for (const Store& first : source.initial()) {
    for (const Store& second : source.initial()) offer(first, second);
  }
  while (!pending.empty()) {
    const auto [first, second] = pending.back();
    pending.pop_back();
    findings.shows_difference |= first->at("n") != second->at("n");
    for (const RandomSource::Step& step : graph.at(*first)) {
      bool is_followed = false;
      for (const RandomSource::Step& other : graph.at(*second)) {
        if (step.pick != other.pick || shown(step.action) != shown(other.action)) continue;
        is_followed = true;
        offer(step.next, other.next);
      }
      findings.is_one_blocked |= !is_followed;
    }
  }
  return findings;
}

TEST(RandomSources, EveryEngineRelatesRunsOnTheirActionsAsTheInterpreterDoes) {
  std::map<std::pair<Verdict, bool>, std::size_t> outcomes;
  for (unsigned seed = 0; seed < seeds(250); ++seed) {
    const RandomSource source(seed, true);
    const auto graph = source.has_idle ? graph_of(source, 40) : std::nullopt;
    if (!graph) continue;
    SCOPED_TRACE(fmt::format("seed {}\n{}", seed, source.text));
    const PairFindings pairs =
        follow_pairs(source, *graph, [](const std::string& call) { return call.starts_with("a0") ? call : ""; });
    const File spec(
        "spec.hq",
        "define agree(v, P, Q) := G (v[P] = v[Q]); forall A. forall B. G same(a0, pick)[A, B] -> agree(n, A, B)");
    Posed posed(source.text, source.parameters, {SpecQuestion{spec}});
    const Verdict verdict = pairs.shows_difference ? Verdict::Violated : Verdict::Holds;
    const bool warns = verdict == Verdict::Holds && pairs.is_one_blocked;
    ++outcomes[{verdict, warns}];
    for (const char* engine : {"explicit", "bdd", "relational"}) {
      const Decision decision = posed.check(0, {.threads = std::array{1U, 2U, 8U}[seed % 3], .engine = engine});
      if (decision.reason == Reason::NoTraces || decision.reason == Reason::TooWide) continue;
      // Fairness can only take counterexamples away.
      if (!posed.model().fairness.empty() && verdict == Verdict::Violated) continue;
      ASSERT_EQ(decision.verdict, verdict) << engine;
      ASSERT_EQ(::testing::Value(decision.notes, ::testing::Contains(HasSubstr(
                                                     "leave out pairs of runs in which only one can take an action."))),
                warns)
          << engine;
    }
  }
  EXPECT_GE(outcomes.size(), seeds(250) < 250 ? 0 : 3);
}

TEST(RandomSources, ALeakIsADifferenceInWhatIsSeenOrInWhatIsPossible) {
  std::set<std::pair<bool, bool>> outcomes;
  for (unsigned seed = 0; seed < seeds(300); ++seed) {
    RandomSource source(seed, false);
    const auto graph = graph_of(source, 60);
    if (!graph) continue;
    const std::string text = std::regex_replace(source.text, std::regex("(JUSTICE|COMPASSION).*"), "");
    SCOPED_TRACE(fmt::format("seed {}\n{}", seed, text));
    const PairFindings pairs = follow_pairs(source, *graph, [](const std::string& call) { return call; });
    outcomes.emplace(pairs.shows_difference, pairs.is_one_blocked);
    Posed posed(text, source.parameters, {LeakQuestion{{"key"}, {"n"}}});
    ASSERT_EQ(posed.check(0, {.threads = 1, .engine = seed % 2 == 0 ? "explicit" : "bdd"}).verdict,
              pairs.shows_difference || pairs.is_one_blocked ? Verdict::Violated : Verdict::Holds);
  }
  EXPECT_GE(outcomes.size(), seeds(300) < 300 ? 0 : 3);
}

/// NuSMV's count of states, and then its verdicts.
std::vector<std::string> answers_of_nusmv(const std::string& text) {
  const Scratch scratch;
  const Ran ran = scratch.run({"NuSMV", "-r", "-dcx", scratch.write("plain.smv", text)});
  std::smatch count;
  if (!std::regex_search(ran.output, count, std::regex(R"(reachable states: (\d+))"))) return {ran.errors};
  std::vector all{count.str(1)};
  for (const std::string& line : split(ran.output, '\n')) {
    if (line.ends_with(" is true") || line.ends_with(" is false")) all.push_back(line.substr(line.rfind(' ') + 1));
  }
  return all;
}

TEST(RandomSources, NuSmvAgreesOnWhatExpandWrites) {
  SKIP_WITHOUT("NuSMV");
  for (unsigned seed = 0, compared = 0; compared < seeds(200); ++seed) {
    const RandomSource source(seed, true);
    SCOPED_TRACE(fmt::format("seed {}\n{}", seed, source.text));
    Posed posed(source.text, source.parameters);
    std::vector<std::string> ours;
    try {
      ours = posed.answers();
    } catch (const ReachableFault&) {
      continue;
    }
    const std::vector<std::string> theirs = answers_of_nusmv(report::to_plain_smv(posed.context, posed.model()).text);
    ASSERT_EQ(theirs, ours);
    ++compared;
  }
}

}  // namespace
}  // namespace hypersafe::testing
