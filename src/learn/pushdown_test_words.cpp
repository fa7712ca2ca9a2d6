#include <utility>

#include "base/collections.hpp"
#include "learn/summaries.hpp"
#include "learn/test_words.hpp"

namespace hypersafe::learn {
namespace {

/// Words at random are nearly all rejected for the same dull reason. These stay close to the accepted ones: each is a
/// step from a word that can still be accepted, put in a context that accepts some state.
class PushdownTestWords : public TestWords {
 public:
  PushdownTestWords(const Automaton& hypothesis, const Budget& budget)
      : hypothesis_(hypothesis),
        inputs_(hypothesis.inputs),
        internals_(inputs_.internals()),
        samples_(hypothesis.size()),
        contexts_(hypothesis.size()) {
    for (PairSummary& summary : summaries_of(hypothesis, hypothesis, budget)) {
      reachable_.push_back(summary.left);
      samples_[summary.left].push_back(std::move(summary.word));
    }
    for (const State state : reachable_) {
      if (hypothesis.labels[state] == automata::kAccept) add_context(state, {});
    }
    for (std::size_t known = 0; std::exchange(known, live_.size()) != live_.size();) {
      budget.check();
      extend_contexts();
    }
  }

  bool visit_level(std::size_t level, const Visit& visit) override {
    Word word;
    return visit_completions(word, 0, level, visit);
  }

  Word draw(Dice& dice) override {
    Word word = sample(dice);
    State state = 0;
    do {
      if (internals_.empty() || dice.one_in(2)) {
        word = joined(joined(word, {&dice.pick(inputs_.calls), 1}), sample(dice), {&dice.pick(inputs_.returns), 1});
      } else {
        word.push_back(dice.pick(internals_));
      }
      state = hypothesis_.run(hypothesis_.initial, word).state;
      remember(state, word, dice);
    } while (dice.one_in(2));
    if (!live_.empty()) {
      const Surroundings& context = contexts_[contexts_[state] && !dice.one_in(4) ? state : dice.pick(live_)].value();
      word = joined(context.prefix, word, context.suffix);
    }
    if (dice.one_in(kWordsPerMutation)) mutate(word, dice);
    return word;
  }

 private:
  static constexpr std::size_t kSamplesPerState = 16;
  static constexpr std::size_t kLongestSample = 24;
  static constexpr std::size_t kWordsPerMutation = 6;

  /// The prefix is empty or ends in a call, so what it surrounds starts in the initial state.
  struct Surroundings {
    Word prefix;
    Word suffix;
  };

  void add_context(State state, Surroundings context) {
    contexts_[state] = std::move(context);
    live_.push_back(state);
  }

  void extend_contexts() {
    for (const State state : reachable_) {
      for (const Symbol input : internals_) {
        const std::optional<Surroundings>& outer = contexts_[hypothesis_.next(state, input)];
        if (outer && !contexts_[state]) add_context(state, {outer->prefix, joined({&input, 1}, outer->suffix)});
      }
    }
    for (std::size_t index = 0; index < hypothesis_.resumed.size(); ++index) {
      const automata::Return step = hypothesis_.return_at(index);
      const std::optional<Surroundings>& outer = contexts_[hypothesis_.resumed[index]];
      if (!outer || samples_[step.from].empty() || samples_[step.caller.state].empty()) continue;
      const WordView call(&step.caller.call, 1);
      const Word closing = joined({&step.input, 1}, outer->suffix);
      if (!contexts_[step.from])
        add_context(step.from, {joined(outer->prefix, samples_[step.caller.state][0], call), closing});
      if (!contexts_[step.caller.state])
        add_context(step.caller.state, {outer->prefix, joined(call, samples_[step.from][0], closing)});
    }
  }

  const Word& sample(Dice& dice) const {
    return dice.pick(samples_[dice.pick(live_.empty() || dice.one_in(8) ? reachable_ : live_)]);
  }

  /// The first sample, a shortest word, always stays.
  void remember(State state, const Word& word, Dice& dice) {
    std::vector<Word>& samples = samples_[state];
    if (word.size() > kLongestSample || contains(samples, word)) return;
    (samples.size() < kSamplesPerState ? samples.emplace_back() : samples[1 + dice.below(samples.size() - 1)]) = word;
  }

  /// This may upset the balance, so that a parser that accepts such words is caught.
  void mutate(Word& word, Dice& dice) const {
    if (dice.one_in(2)) word.erase(word.begin() + static_cast<std::ptrdiff_t>(dice.below(word.size())));
    if (dice.one_in(2)) {
      const auto place = word.begin() + static_cast<std::ptrdiff_t>(dice.below(word.size() + 1));
      word.insert(place, static_cast<Symbol>(dice.below(inputs_.size())));
    }
  }

  bool visit_completions(Word& word, std::size_t depth, std::size_t length, const Visit& visit) const {
    if (depth > length - word.size()) return false;
    if (word.size() == length) return visit(word);
    for (Symbol input = 0; input < inputs_.size(); ++input) {
      if (inputs_.is_return(input) && depth == 0) continue;
      word.push_back(input);
      const std::size_t deeper = inputs_.is_call(input) ? depth + 1 : inputs_.is_return(input) ? depth - 1 : depth;
      if (visit_completions(word, deeper, length, visit)) return true;
      word.pop_back();
    }
    return false;
  }

  const Automaton& hypothesis_;
  const Alphabet& inputs_;
  Word internals_;
  std::vector<State> reachable_;
  std::vector<State> live_;                            ///< those with a context
  std::vector<std::vector<Word>> samples_;             ///< by state, balanced words that lead to it
  std::vector<std::optional<Surroundings>> contexts_;  ///< by state, one in which it is accepted
};

}  // namespace

std::unique_ptr<TestWords> pushdown_test_words(const Automaton& hypothesis, const Budget& budget) {
  return std::make_unique<PushdownTestWords>(hypothesis, budget);
}

}  // namespace hypersafe::learn
