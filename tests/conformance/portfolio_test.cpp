#include <gmock/gmock.h>

#include <numeric>
#include <thread>

#include "check/remarks.hpp"
#include "engines/explicit/engine.hpp"
#include "support/loaded.hpp"

// Engines that misbehave, beside one that answers rightly. They wait for each other, never for the clock.
namespace hypersafe::testing {
namespace {

using engines::Evidence;
using engines::Fit;
using engines::Workspace;
using ::testing::Contains;
using ::testing::HasSubstr;

class FakeEngine final : public engines::Engine {
 public:
  using Behaviour = std::function<Evidence(const Task&, const Facts&, Workspace&)>;

  /// It takes only the search for a witness, unless it `takes_follow_ups`.
  FakeEngine(Fit::Prospect prospect, Behaviour behaviour, bool takes_follow_ups = false)
      : prospect_(prospect), behaviour_(std::move(behaviour)), takes_follow_ups_(takes_follow_ups) {}

  std::string name() const override { return "fake"; }
  Fit fit(const Task& task, const Facts& /*facts*/) const override {
    const bool is_main = task.question == Task::Question::Traces && task.wants_witness;
    return {is_main || takes_follow_ups_ ? prospect_ : Fit::None};
  }
  std::vector<engines::Rewrite> rewrites(const Task& task, Exprs& exprs) const override {
    return engines::explicit_engine().rewrites(task, exprs);
  }
  Evidence run(const Task& task, const Facts& facts, Workspace& workspace) const override {
    return behaviour_(task, facts, workspace);
  }

 private:
  Fit::Prospect prospect_;
  Behaviour behaviour_;
  bool takes_follow_ups_;
};

void wait_until(const Workspace& workspace, const std::function<bool()>& is_time) {
  while (!is_time()) {
    workspace.budget.check();
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

Evidence answer_rightly(const Task& task, const Facts& facts, Workspace& workspace) {
  return engines::explicit_engine().run(task, facts, workspace);
}

Evidence never_answer(const Task& /*task*/, const Facts& /*facts*/, Workspace& workspace) {
  wait_until(workspace, [] { return false; });
  return {};
}

constexpr const char* kRing = "MODULE main VAR x : 0..5; ASSIGN init(x) := 0; next(x) := (x + 1) mod 6;";

class Portfolio : public ::testing::TestWithParam<unsigned> {
 protected:
  Decision decide(const std::string& model, const std::string& spec, const engines::Engines& all,
                  Options options = {}) {
    loaded_.emplace(model, spec);
    options.threads = GetParam();
    check::Session session(loaded_->context, std::move(options), budget_, all);
    session.has_threads = has_threads_;
    const query::Obligations obligations{{loaded_->problems[0]}};
    return check::decide(session, obligations, obligations.usual).result;
  }

  /// The right engine, held back until a rival has had its say.
  FakeEngine::Behaviour after_rival() {
    return [this](const Task& task, const Facts& facts, Workspace& workspace) {
      wait_until(workspace, [this] { return rival_has_spoken_.load(); });
      return answer_rightly(task, facts, workspace);
    };
  }

  FakeEngine::Behaviour rival(const std::function<Evidence()>& say) {
    return [this, say](const Task& /*task*/, const Facts& /*facts*/, Workspace& /*workspace*/) {
      rival_has_spoken_ = true;
      return say();
    };
  }

  const Budget budget_{std::nullopt, SIZE_MAX};
  bool has_threads_ = true;

 private:
  std::optional<Loaded> loaded_;
  std::atomic<bool> rival_has_spoken_ = false;
};

TEST_P(Portfolio, AnEarlyAnswerNeedsNoOtherEngine) {
  const FakeEngine first(Fit::Good, answer_rightly);
  const FakeEngine second(Fit::Fair, never_answer);
  EXPECT_EQ(decide(kRing, "forall A. G x[A] < 6", {&first, &second}).verdict, Verdict::Holds);
}

TEST_P(Portfolio, ALateEngineIsStoppedOnceARivalHasSettledIt) {
  const FakeEngine first(Fit::Poor, never_answer, true);
  const FakeEngine second(Fit::Fair, answer_rightly, true);
  const Decision result = decide(kRing, "forall A. G x[A] < 4", {&first, &second});
  EXPECT_EQ(result.witness.value().prefix, 5U);
  EXPECT_TRUE(result.is_shortest);
}

TEST_P(Portfolio, WithoutThreadsAnEngineThatNeverEndsHoldsNobodyUp) {
  has_threads_ = false;
  const auto caller = std::this_thread::get_id();
  int tries = 0;
  const FakeEngine endless(Fit::Poor, never_answer, true);
  const FakeEngine slow(Fit::Poor, [&](const Task& task, const Facts& facts, Workspace& workspace) {
    EXPECT_EQ(std::this_thread::get_id(), caller);
    return (++tries == 1 ? never_answer : answer_rightly)(task, facts, workspace);
  });
  EXPECT_EQ(decide(kRing, "forall A. G x[A] < 4", {&endless, &slow}).witness.value().prefix, 5U);
  EXPECT_GE(tries, 2);
}

TEST_P(Portfolio, WithoutThreadsAFaultIsFoundBehindASearchThatNeverEnds) {
  has_threads_ = false;
  const FakeEngine endless(
      Fit::Poor,
      [](const Task& task, const Facts& facts, Workspace& workspace) {
        const bool is_main = task.question == Task::Question::Traces && task.depth == kAnyDepth;
        return (is_main ? never_answer : answer_rightly)(task, facts, workspace);
      },
      true);
  EXPECT_THROW(
      decide("MODULE main VAR x : 0..5; ASSIGN init(x) := 0; next(x) := x + 1;", "forall A. G x[A] < 9", {&endless}),
      ReachableFault);
}

TEST_P(Portfolio, AProofThatLeavesDeadEndsOpenStopsNobodyAndDecidesNothing) {
  // No engine can tell whether there is a dead end, so only the first one's own answer settles this.
  const FakeEngine first(Fit::Poor, after_rival());
  const FakeEngine::Behaviour prove = rival([] { return Evidence{engines::Proved{}}; });
  const FakeEngine useless(Fit::Fair, [&](const Task& task, const Facts& facts, Workspace& workspace) {
    return task.stuttering == Stuttering::None ? prove(task, facts, workspace) : Evidence{engines::GaveUp{}};
  });
  const std::string live = "MODULE main VAR x : 0..2; ASSIGN init(x) := 0; next(x) := 0; TRANS x != 2";
  const FakeEngine follow_ups(
      Fit::Poor,
      [](const Task& task, const Facts& facts, Workspace& workspace) {
        return task.wants_witness ? Evidence{engines::GaveUp{}} : answer_rightly(task, facts, workspace);
      },
      true);
  EXPECT_EQ(decide(live, "forall A. G x[A] != 2", {&first, &useless, &follow_ups}).verdict, Verdict::Holds);
  EXPECT_EQ(decide(live, "forall A. G x[A] != 2", {&useless, &follow_ups}).verdict, Verdict::Unknown);
}

TEST_P(Portfolio, AProofThatDidNotLookForFaultsIsFollowedUp) {
  const FakeEngine hasty(
      Fit::Fair,
      [](const Task& task, const Facts& facts, Workspace& workspace) {
        return task.question == Task::Question::Traces ? Evidence{engines::Proved{}}
                                                       : answer_rightly(task, facts, workspace);
      },
      true);
  EXPECT_THROW(
      decide("MODULE main VAR x : 0..5; ASSIGN init(x) := 0; next(x) := x + 1;", "forall A. G x[A] < 9", {&hasty}),
      ReachableFault);
  EXPECT_THROW(decide(kRing, "forall A. G 10 / (4 - x[A]) != 77", {&hasty}), ReachableFault);
}

TEST_P(Portfolio, AFaultIsFoundBehindASearchThatNeverEnds) {
  const FakeEngine endless(
      Fit::Fair,
      [](const Task& task, const Facts& facts, Workspace& workspace) {
        const bool is_whole_search = task.question == Task::Question::Traces && task.depth == kAnyDepth;
        return (is_whole_search ? never_answer : answer_rightly)(task, facts, workspace);
      },
      true);
  const std::string model = "MODULE main VAR x : 0..5; ASSIGN init(x) := 0; next(x) := x + 1;";
  EXPECT_THROW(decide(model, "forall A. G x[A] < 5", {&endless}), ReachableFault);
  EXPECT_EQ(decide(model, "forall A. G x[A] < 4", {&endless}).verdict, Verdict::Violated);
}

TEST_P(Portfolio, ACrashIsToldAndTheOthersGoOn) {
  const FakeEngine broken(Fit::Fair, rival([]() -> Evidence { throw std::logic_error("broken"); }));
  EXPECT_THROW(decide(kRing, "forall A. G x[A] < 6", {&broken}), std::logic_error);
  const FakeEngine last(Fit::Poor, answer_rightly);
  const FakeEngine endless(Fit::Poor, never_answer);
  const Decision result = decide(kRing, "forall A. G x[A] < 6", {&endless, &broken, &last});
  EXPECT_EQ(result.verdict, Verdict::Holds);
  EXPECT_THAT(result.notes, Contains(HasSubstr("broken")));
}

TEST_P(Portfolio, AWitnessThatFailsItsReplayIsNoAnswer) {
  const FakeEngine liar(Fit::Fair, rival([] {
                          return Evidence{engines::Found{Witness{.traces = {{{0}, {7}, {0}}}, .prefix = 2}}};
                        }));
  const FakeEngine honest(Fit::Poor, answer_rightly);
  EXPECT_EQ(decide(kRing, "forall A. G x[A] < 6", {&liar, &honest}).verdict, Verdict::Holds);
}

TEST_P(Portfolio, WhenAllGiveUpTheResultSaysWhyAndHowFarTheyGot) {
  const FakeEngine shallow(Fit::Fair, [](const Task& /*task*/, const Facts& /*facts*/, Workspace& workspace) {
    workspace.stats.depth = 3;
    return Evidence{engines::CheckedUpTo{3}};
  });
  const FakeEngine failing(Fit::Fair, rival([] { return Evidence{engines::GaveUp{Reason::Failed, "It failed."}}; }));
  const Decision result = decide(kRing, "forall A. G x[A] < 6", {&failing, &shallow});
  EXPECT_EQ(result.reason, Reason::TooWide);
  EXPECT_EQ(result.stats.depth, 3U);
  EXPECT_THAT(result.notes, Contains("It failed."));
  EXPECT_EQ(result.is_vacuous, std::nullopt);
}

TEST_P(Portfolio, ASearchThatIsStoppedNamesItsPhaseAndWhatEachEngineDid) {
  const FakeEngine hasty(
      Fit::Fair,
      [&](const Task& task, const Facts& facts, Workspace& workspace) {
        if (task.question == Task::Question::Traces) return Evidence{engines::Proved{}};
        workspace.method = "counting";
        workspace.stats = {.states = 12, .depth = 3};
        budget_.interrupt();
        return never_answer(task, facts, workspace);
      },
      true);
  const Decision result =
      decide("MODULE main VAR x : 0..5; ASSIGN init(x) := 0; next(x) := x + 1;", "forall A. G x[A] < 9", {&hasty});
  EXPECT_EQ(result.reason, Reason::Interrupted);
  const UnfinishedSearch search = result.stats.unfinished.value();
  EXPECT_EQ(search.phase, "the search for faults of the model");
  ASSERT_EQ(search.engines.size(), 1U);
  EXPECT_EQ(std::tuple(search.engines[0].method, search.engines[0].depth, search.engines[0].states),
            std::tuple("counting", 3, 12));
}

TEST_P(Portfolio, UnderADepthARivalsBoundDoesNotPreemptAProof) {
  const FakeEngine first(Fit::Good, after_rival());
  const FakeEngine bounded(Fit::Fair, rival([] { return Evidence{engines::CheckedUpTo{50}}; }));
  EXPECT_EQ(decide(kRing, "forall A. G x[A] < 6", {&first, &bounded}, {.depth = 50}).verdict, Verdict::Holds);
}

TEST_P(Portfolio, AnEngineThatMetTheMemoryLimitInCompanyTriesAgain) {
  std::atomic<int> tries = 0;
  const FakeEngine hog(Fit::Poor, [&](const Task& /*task*/, const Facts& /*facts*/, Workspace& workspace) -> Evidence {
    wait_until(workspace, [&] { return tries != 0; });
    throw Stopped(StopCause::Memory);
  });
  const FakeEngine victim(Fit::Fair, [&](const Task& task, const Facts& facts, Workspace& workspace) {
    if (tries++ == 0) throw Stopped(StopCause::Memory);
    return answer_rightly(task, facts, workspace);
  });
  EXPECT_EQ(decide(kRing, "forall A. G x[A] < 6", {&hog, &victim}).verdict, Verdict::Holds);
}

TEST_P(Portfolio, ASpentBudgetEndsAllEnginesButTakesNoVerdictAway) {
  const FakeEngine slow_on_remarks(
      Fit::Fair,
      [&](const Task& task, const Facts& facts, Workspace& workspace) {
        if (task.wants_witness) return answer_rightly(task, facts, workspace);
        budget_.interrupt();
        return never_answer(task, facts, workspace);
      },
      true);
  const Decision result = decide(kRing, "forall A. G x[A] < 3 -> G x[A] = 0", {&slow_on_remarks});
  EXPECT_EQ(result.verdict, Verdict::Holds);
  EXPECT_EQ(result.is_vacuous, std::nullopt);
  EXPECT_EQ(decide(kRing, "forall A. G x[A] < 6", {&slow_on_remarks}).reason, Reason::Interrupted);
}

TEST_P(Portfolio, AllEnginesTogetherUseNoMoreCoresThanThreads) {
  std::atomic<int> working = 0;
  std::atomic<int> most = 0;
  std::atomic<int> joined = 0;
  const FakeEngine busy(Fit::Poor, [&](const Task& /*task*/, const Facts& /*facts*/, Workspace& workspace) {
    ++joined;
    for (int rounds_in_company = 0; rounds_in_company < 20; rounds_in_company += joined == 3 ? 1 : 0) {
      workspace.workers.run(8, [&](std::size_t /*index*/, unsigned /*worker*/) {
        workspace.budget.check();
        most = std::max(most.load(), ++working);
        std::this_thread::sleep_for(std::chrono::microseconds(200));
        --working;
      });
    }
    return Evidence{engines::GaveUp{}};
  });
  decide(kRing, "forall A. G x[A] < 6", {&busy, &busy, &busy});
  EXPECT_LE(most, static_cast<int>(GetParam()));
}

// Its workers share a growing table and an automaton, and must not wait for one of them that has lost its core.
TEST_P(Portfolio, AParallelSearchEndsThoughItsCoresComeAndGo) {
  const FakeEngine search(Fit::Fair, answer_rightly);
  const FakeEngine endless(Fit::Fair, never_answer);
  const Decision result = decide(
      "MODULE main IVAR cmd : 0..2; noise : boolean; VAR x : 0..40008; d : 0..7; ASSIGN init(x) := 0; init(d) := 0;\n"
      "next(x) := (x * 3 + cmd) mod 40009; next(d) := noise ? min(d + 1, 7) : max(d - 1, 0);",
      "forall A. forall B. (x[A] + d[A] - x[B] - d[B] <= 7) W (cmd[A] != cmd[B])", {&endless, &search, &endless});
  EXPECT_EQ(result.verdict, Verdict::Holds);
}

INSTANTIATE_TEST_SUITE_P(Threads, Portfolio, ::testing::Values(1U, 2U, 5U));

// The conjunction outgrows BuDDy's caches while it makes no new node. Left alone, that takes many minutes.
TEST(Budgets, StopAnOperationOnBddsThatNeedsNoMemory) {
  std::string conjunction = "x >= 0";
  for (int i = 0; i < 100'000; ++i) conjunction += " & x + y != " + std::to_string(200'000 - i);
  Loaded loaded(
      "MODULE main VAR x : 0..9999; y : 0..200000; ASSIGN init(x) := 0; init(y) := 0; next(y) := y;\n"
      "next(x) := (x + 1) mod 4; INVARSPEC " +
      conjunction);
  const Budget budget(2.0);
  EXPECT_EQ(Checker(loaded.context, {.engine = "bdd"}, budget).check(loaded.problems[0]).reason, Reason::Timeout);
}

TEST(Shares, FollowTheWeightsAndStarveNobody) {
  for (const unsigned cores : {1U, 2U, 4U}) {
    std::vector<check::Demand> demands{{6, true}, {2}, {1.9}, {0.1, true}};
    std::vector<double> turns(demands.size());
    for (int turn = 0; turn < 5000; ++turn) {
      const std::vector<unsigned> granted = check::share_cores(demands, cores);
      ASSERT_EQ(std::accumulate(granted.begin(), granted.end(), 0U), cores);
      for (std::size_t i = 0; i < demands.size(); ++i) {
        demands[i].charge(granted[i]);
        turns[i] += granted[i];
      }
    }
    for (std::size_t i = 0; i < demands.size(); ++i) EXPECT_NEAR(turns[i] / 5000 / cores, demands[i].weight / 10, 0.02);
    EXPECT_THAT(turns, ::testing::Each(::testing::Gt(40)));
  }
}

TEST(Shares, LevelsThatGrowExponentiallyAndLevelsThatComeLateLowerThePace) {
  check::Course steady;
  check::Course exploding;
  for (Depth turn = 1; turn <= 500; ++turn) {
    steady.advance(0.02, turn);
    exploding.advance(0.02, std::bit_width(turn));
  }
  EXPECT_EQ(steady.steadiness(), 1);
  EXPECT_LT(exploding.steadiness(), 0.2);
  EXPECT_EQ(steady.pace_beside(exploding), 1);
  EXPECT_LT(exploding.pace_beside(steady), 0.1);
  check::Course without_levels;
  without_levels.advance(10, {});
  EXPECT_EQ(without_levels.steadiness() * without_levels.pace_beside(steady), 1);
}

}  // namespace
}  // namespace hypersafe::testing
