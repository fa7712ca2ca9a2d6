#include "learn/learning.hpp"

#include "learn/automata.hpp"
#include "learn/compare.hpp"

namespace hypersafe::testing {
namespace {

using learn::Algorithm;
using learn::Oracle;

const std::array kFiniteKinds{learn::Kind::Dfa, learn::Kind::Moore, learn::Kind::Mealy};

learn::Automaton learned_from(const learn::Automaton& truth, const learn::Settings& settings) {
  const Budget budget;
  learn::Simulator box("truth", truth);
  learn::Teacher teacher(box, budget);
  learn::Learning learning(teacher, settings, budget);
  learning.finish();
  return learning.hypothesis();
}

std::optional<learn::Word> separating_word(const learn::Automaton& left, const learn::Automaton& right) {
  return learn::compare(left, right, {.threads = 1}, Budget()).word;
}

/// Accepts only after `length` times the input b, and starts again at any other.
learn::Automaton combination_lock(learn::State length) {
  learn::Automaton lock = learn::Automaton::blank(learn::Kind::Dfa, {learn::Names({"a", "b"})}, length + 1);
  lock.outputs = learn::Names(automata::dfa_outputs());
  for (learn::State state = 0; state < length; ++state) lock.targets[lock.edge(state, 1)] = state + 1;
  lock.labels[length] = automata::kAccept;
  return lock;
}

TEST(Compare, FindsWhatTryingEveryWordFinds) {
  constexpr std::size_t kLongest = 6;
  learn::Dice dice(3);
  std::size_t equivalent = 0;
  for (std::size_t round = 0; round < 160; ++round) {
    const bool is_pushdown = round % 4 == 3;
    const learn::Automaton left = random_automaton(kFiniteKinds[round % 4 % 3], is_pushdown, 5, dice);
    learn::Automaton right = left;
    std::vector<learn::State>& table = is_pushdown ? right.resumed : right.targets;
    table[dice.below(table.size())] = dice.below(5);
    const std::optional<learn::Word> word = separating_word(left, right);
    EXPECT_EQ(first_difference(left, right, kLongest),
              word && word->size() <= kLongest ? std::optional(word->size()) : std::nullopt);
    EXPECT_TRUE(!word || left.answer(*word) != right.answer(*word));
    equivalent += word ? 0 : 1;
  }
  EXPECT_GT(equivalent, 10U);
  EXPECT_LT(equivalent, 120U);
}

TEST(Learning, BothAlgorithmsReachTheSameMinimalAutomaton) {
  learn::Dice dice(4);
  for (std::size_t round = 0; round < 60; ++round) {
    const learn::Automaton truth = random_automaton(kFiniteKinds[round % 3], false, 1 + dice.below(20), dice);
    const learn::Automaton sharp = learned_from(truth, {.oracle = Oracle::Perfect});
    const learn::Automaton star = learned_from(truth, {.algorithm = Algorithm::LStar, .oracle = Oracle::Perfect});
    EXPECT_EQ(first_difference(truth, sharp, 5), std::nullopt);
    EXPECT_EQ(first_difference(truth, star, 5), std::nullopt);
    EXPECT_EQ(sharp.size(), star.size());
    EXPECT_LE(sharp.size(), truth.size());
  }
}

TEST(Learning, LongRandomCounterexamplesTeachAsWell) {
  learn::Dice dice(5);
  for (std::size_t round = 0; round < 30; ++round) {
    const learn::Automaton truth = random_automaton(kFiniteKinds[round % 3], false, 12, dice);
    const Algorithm algorithm = round % 2 == 0 ? Algorithm::LSharp : Algorithm::LStar;
    EXPECT_EQ(separating_word(truth, learned_from(truth, {algorithm, Oracle::Random, round, 0, 1000})), std::nullopt);
  }
}

TEST(Learning, TheWpMethodKeepsItsPromise) {
  learn::Dice dice(6);
  std::size_t inexact = 0;
  for (std::size_t round = 0; round < 240; ++round) {
    const learn::Automaton truth = random_automaton(kFiniteKinds[round % 3], false, 2 + dice.below(5), dice);
    const std::size_t extra = dice.below(3);
    const learn::Automaton model = learned_from(truth, {.oracle = Oracle::Wp, .extra_states = extra});
    if (!separating_word(truth, model)) continue;
    ++inexact;
    EXPECT_GT(learned_from(truth, {.oracle = Oracle::Perfect}).size(), model.size() + extra);
  }
  EXPECT_GT(inexact, 0U);
}

TEST(Learning, TheWpMethodSeesNoFurtherThanItIsTold) {
  EXPECT_EQ(learned_from(combination_lock(6), {.oracle = Oracle::Wp, .extra_states = 4}).size(), 1U);
  EXPECT_EQ(learned_from(combination_lock(6), {.oracle = Oracle::Wp, .extra_states = 6}).size(), 7U);
}

TEST(Learning, AnExampleOpensALockThatTestsDoNot) {
  EXPECT_EQ(learned_from(combination_lock(9), {.oracle = Oracle::Wp, .examples = {learn::Word(9, 1)}}).size(), 10U);
}

TEST(Learning, LearnsPushdownAutomata) {
  learn::Dice dice(7);
  for (std::size_t round = 0; round < 40; ++round) {
    const learn::Automaton truth = random_automaton(learn::Kind::Dfa, true, 1 + dice.below(6), dice);
    const learn::Automaton model = learned_from(
        truth, round % 2 == 0 ? learn::Settings{.oracle = Oracle::Perfect} : learn::Settings{.tests = 2000});
    EXPECT_EQ(separating_word(truth, model), std::nullopt);
    EXPECT_EQ(first_difference(truth, model, 6), std::nullopt);
    EXPECT_LE(model.size(), truth.size());
  }
}

TEST(Learning, TheCacheAnswersPrefixesOfAMealyQuery) {
  learn::Dice dice(8);
  const Budget budget;
  learn::Simulator box("truth", random_automaton(learn::Kind::Mealy, false, 5, dice));
  learn::Teacher teacher(box, budget);
  teacher.ask(learn::Word{0, 1, 2});
  EXPECT_EQ(teacher.ask(learn::Word{0, 1}), box.answer(learn::Word{0, 1}));
  EXPECT_EQ(teacher.costs().learning.queries, 1U);
  EXPECT_EQ(teacher.costs().learning.symbols, 3U);
}

}  // namespace
}  // namespace hypersafe::testing
