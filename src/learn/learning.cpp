#include "learn/learning.hpp"

#include <fmt/core.h>

#include "learn/compare.hpp"

namespace hypersafe::learn {
namespace {

constexpr std::uint64_t kFewestTests = 20'000;
constexpr std::uint64_t kMostTests = 500'000;
constexpr std::uint64_t kTestsPerTransition = 200;
constexpr std::uint64_t kSlowdown = 20;
constexpr std::size_t kMostCheapLevels = 64;
constexpr std::size_t kFinalSpotChecks = 16;

std::unique_ptr<Learner> learner_for(Teacher& teacher, const Settings& settings) {
  if (teacher.box().inputs.is_pushdown()) return make_pushdown_learner(teacher, settings.most_states);
  return settings.algorithm == Algorithm::LStar ? make_lstar(teacher, settings.most_states, settings.show_table)
                                                : make_lsharp(teacher, settings.most_states);
}

/// How many levels together have at most `most_words` words.
std::size_t cheap_levels(TestWords& words, std::uint64_t most_words) {
  std::size_t levels = 0;
  std::uint64_t count = 0;
  while (levels < kMostCheapLevels && !words.visit_level(levels, [&](const Word&) { return ++count > most_words; }))
    ++levels;
  return levels;
}

}  // namespace

UnbalancedWord::UnbalancedWord(const BlackBox& box, Word word)
    : Error(Error(fmt::format("`{}` accepts a word whose calls and returns do not balance", box.name))
                .with_note("the query was: " + shown(box.inputs.spell(word)))
                .with_note("only balanced words can be learned with --call and --return")),
      word(std::move(word)) {}

Learning::Learning(Teacher& teacher, Settings settings, const Budget& budget)
    : teacher_(teacher),
      settings_(std::move(settings)),
      budget_(budget),
      learner_(learner_for(teacher, settings_)),
      dice_(settings_.seed) {}

const Automaton& Learning::hypothesis() {
  if (!hypothesis_) settle();
  return hypothesis_.value();
}

void Learning::settle() {
  evidence_.reset();
  if (!hypothesis_) {
    for (const Word& example : settings_.examples) teacher_.test(example);
    hypothesis_ = learner_->propose();
  }
  while (const std::optional<Word> word = teacher_.known().counterexample(*hypothesis_)) {
    budget_.check();
    if (!hypothesis_->inputs.is_balanced(*word)) throw UnbalancedWord(teacher_.box(), *word);
    learner_->refine(*hypothesis_, *word);
    hypothesis_ = learner_->propose();
  }
  hypothesis_->outputs = teacher_.box().outputs;
  ++hypotheses_;
  if (settings_.on_hypothesis) settings_.on_hypothesis(account());
}

bool Learning::confirm(const Word& word) {
  const Word predicted = hypothesis().answer(word);
  if (teacher_.repeat(word) == predicted) return true;
  settle();
  return false;
}

std::uint64_t Learning::test_count() const {
  const std::uint64_t transitions = hypothesis_->targets.size() + hypothesis_->resumed.size();
  const std::uint64_t count = std::clamp(kTestsPerTransition * transitions, kFewestTests, kMostTests);
  return settings_.tests.value_or(settings_.is_slow ? count / kSlowdown : count);
}

std::optional<Evidence> Learning::run_tests(std::optional<std::size_t> longest) {
  const Automaton& model = hypothesis();
  if (settings_.oracle == Oracle::Perfect) {
    const std::optional<Word> word = compare(model, *teacher_.box().truth(), {.threads = 1}, budget_).word;
    if (!word) return Evidence{.is_exact = true};
    teacher_.ask(*word);
    return {};
  }
  const TestWords::Visit fails = [&](const Word& word) {
    budget_.check();
    return word.size() <= longest.value_or(SIZE_MAX) && teacher_.test(word) != model.answer(word);
  };
  const auto words = (model.inputs.is_pushdown() ? pushdown_test_words : finite_test_words)(model, budget_);
  const std::size_t levels = settings_.oracle == Oracle::Wp      ? settings_.extra_states.value_or(2) + 1
                             : settings_.oracle == Oracle::Mixed ? cheap_levels(*words, test_count())
                                                                 : 0;
  Evidence evidence{.random_words = settings_.oracle == Oracle::Wp ? 0 : test_count(), .longest = longest};
  for (std::size_t level = 0; level < levels; evidence.level = level++) {
    if (words->visit_level(level, fails)) return {};
  }
  for (std::uint64_t count = 0; count < evidence.random_words; ++count) {
    if (fails(words->draw(dice_))) return {};
  }
  teacher_.spot_check(kFinalSpotChecks);
  return evidence;
}

bool Learning::passes_tests(std::optional<std::size_t> longest) {
  if (evidence_ && evidence_->longest.value_or(SIZE_MAX) >= longest.value_or(SIZE_MAX)) return true;
  evidence_ = run_tests(longest);
  if (evidence_) return true;
  settle();
  return false;
}

void Learning::finish() {
  for (bool has_passed = false; !has_passed;) has_passed = passes_tests();
}

Account Learning::account() const {
  const BlackBox& box = teacher_.box();
  return {box.name,
          std::string(Automaton{box.kind, box.inputs}.kind_name()),
          box.inputs.is_pushdown(),
          hypothesis_ ? hypothesis_->size() : 0,
          box.inputs.size(),
          hypotheses_,
          settings_.seed,
          teacher_.costs(),
          evidence_.value_or(Evidence{})};
}

std::optional<Reason> until_stopped(const std::function<void()>& work) {
  try {
    work();
    return {};
  } catch (const TooManyStates&) {
    return Reason::States;
  } catch (const Stopped& stopped) {
    return reason_of(stopped.cause());
  }
}

}  // namespace hypersafe::learn
