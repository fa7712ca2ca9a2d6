#include <utility>

#include "base/collections.hpp"
#include "learn/test_words.hpp"

namespace hypersafe::learn {
namespace {

/// Words that tell states apart, found by splitting blocks of states until none can be split.
class Separators {
 public:
  Separators(const Automaton& automaton, const Budget& budget)
      : automaton_(automaton), blocks_(1), paths_(automaton.size(), {0}) {
    for (State state = 0; state < automaton.size(); ++state) blocks_[0].states.push_back(state);
    if (automaton.kind != Kind::Mealy) split(0, {});
    for (std::size_t known = 0; std::exchange(known, blocks_.size()) != blocks_.size();) {
      for (std::size_t block = 0; block < blocks_.size(); ++block) {
        budget.check();
        if (std::optional<Word> word = splitter_of(blocks_[block].states)) split(block, std::move(*word));
      }
    }
  }

  /// Together they tell `state` from every other. Never empty.
  std::vector<Word> of(State state) const {
    std::vector<Word> words;
    for (const std::size_t block : std::span(paths_[state]).first(std::max<std::size_t>(paths_[state].size() - 1, 1)))
      words.push_back(blocks_[block].splitter);
    return words;
  }

 private:
  struct Block {
    std::vector<State> states;  ///< none once it is split
    Word splitter;
  };

  std::optional<Word> splitter_of(const std::vector<State>& states) const {
    std::optional<Word> best;
    for (Symbol input = 0; input < automaton_.inputs.size(); ++input) {
      for (const State state : states) {
        if (automaton_.output(states[0], input) != automaton_.output(state, input)) return Word{input};
        const std::vector<std::size_t>& one = paths_[automaton_.next(states[0], input)];
        const std::vector<std::size_t>& other = paths_[automaton_.next(state, input)];
        if (one.back() == other.back()) continue;
        const Word& rest = blocks_[*(std::mismatch(one.begin(), one.end(), other.begin()).first - 1)].splitter;
        if (!best || rest.size() + 1 < best->size()) best = joined({&input, 1}, rest);
      }
    }
    return best;
  }

  void split(std::size_t block, Word word) {
    std::map<Word, std::size_t> parts;
    for (const State state : std::exchange(blocks_[block].states, {})) {
      const auto [part, is_new] = parts.try_emplace(automaton_.answer(state, word), blocks_.size());
      if (is_new) blocks_.emplace_back();
      blocks_[part->second].states.push_back(state);
      paths_[state].push_back(part->second);
    }
    blocks_[block].splitter = std::move(word);
  }

  const Automaton& automaton_;
  std::vector<Block> blocks_;
  std::vector<std::vector<std::size_t>> paths_;  ///< by state, the blocks that have held it
};

/// Shortest words from `source` to the nearest `count` states, itself first.
std::vector<std::pair<State, Word>> routes_from(const Automaton& automaton, State source, std::size_t count) {
  std::vector<std::pair<State, Word>> routes{{source, {}}};
  std::vector<bool> is_reached(automaton.size());
  is_reached[source] = true;
  for (std::size_t next = 0; next < routes.size(); ++next) {
    for (Symbol input = 0; input < automaton.inputs.size() && routes.size() < count; ++input) {
      const State target = automaton.next(routes[next].first, input);
      if (is_reached[target]) continue;
      is_reached[target] = true;
      routes.emplace_back(target, joined(routes[next].second, {&input, 1}));
    }
  }
  return routes;
}

class FiniteTestWords : public TestWords {
 public:
  FiniteTestWords(const Automaton& hypothesis, const Budget& budget)
      : hypothesis_(hypothesis), access_(hypothesis.size()), lively_(hypothesis.size()), routes_(hypothesis.size()) {
    for (auto& [state, word] : routes_from(hypothesis, hypothesis.initial, hypothesis.size()))
      access_[state] = std::move(word);
    const Separators separators(hypothesis, budget);
    for (State state = 0; state < hypothesis.size(); ++state) {
      append(characterising_, identifying_.emplace_back(separators.of(state)));
      is_sink_.push_back(hypothesis.is_sink(state));
    }
    sort_unique(characterising_);
    for (State state = 0; state < hypothesis.size(); ++state) {
      for (Symbol input = 0; input < hypothesis.inputs.size(); ++input) {
        if (!is_sink_[hypothesis.next(state, input)]) lively_[state].push_back(input);
      }
    }
  }

  // Fujiwara, von Bochmann, Khendek, Amalou and Ghedamsi, IEEE Transactions on Software Engineering, 1991.
  bool visit_level(std::size_t level, const Visit& visit) override {
    for (const bool checks_transitions : {true, false}) {
      Word middle(level + (checks_transitions ? 1 : 0));
      do {
        for (State state = 0; state < hypothesis_.size(); ++state) {
          const State reached = hypothesis_.run(state, middle).state;
          for (const Word& suffix : checks_transitions ? identifying_[reached] : characterising_) {
            if (visit(joined(access_[state], middle, suffix))) return true;
          }
        }
      } while (next_tuple(middle, [&](std::size_t /*position*/) { return hypothesis_.inputs.size(); }));
    }
    return false;
  }

  // To a random state, on at random, and then a word that checks where that has led. Some words repeat a few inputs
  // many times, which is the only way to meet a limit on a length or on a number of tries.
  Word draw(Dice& dice) override {
    auto state = static_cast<State>(dice.below(hypothesis_.size()));
    Word word = access_[state];
    const auto add = [&](WordView more) {
      append(word, more);
      state = hypothesis_.run(state, more).state;
    };
    if (dice.one_in(kWordsPerRepetition)) {
      const Word round = walk(state, 1 + dice.below(3), dice);
      for (std::size_t rounds = dice.below(kMostRounds / round.size()); rounds > 0; --rounds) add(round);
      add(walk(state, dice.below(2), dice));
    } else if (dice.one_in(2)) {
      for (std::size_t legs = 1 + dice.below(3); legs > 0; --legs) {
        add(walk(state, 1 + dice.below(2), dice));
        add(route_from(state, dice));
      }
      add(walk(state, dice.below(2), dice));
    } else {
      add(walk(state, 1 + dice.below(std::size_t{4} << dice.below(4)), dice));
    }
    add(dice.pick(dice.one_in(2) ? identifying_[state] : characterising_));
    return word;
  }

 private:
  static constexpr std::size_t kWordsPerRepetition = 16;
  static constexpr std::size_t kMostRounds = 400;
  static constexpr std::size_t kMostRoutes = 64;
  static constexpr std::size_t kStepsPerBlindStep = 16;

  /// Most steps keep out of sinks, after which little is left to see.
  Word walk(State state, std::size_t length, Dice& dice) const {
    Word word;
    while (word.size() < length) {
      const bool is_blind = lively_[state].empty() || dice.one_in(kStepsPerBlindStep);
      word.push_back(is_blind ? static_cast<Symbol>(dice.below(hypothesis_.inputs.size())) : dice.pick(lively_[state]));
      state = hypothesis_.next(state, word.back());
    }
    return word;
  }

  /// A stray input may leave a mark that shows only after a whole handshake, which a walk would seldom complete.
  const Word& route_from(State state, Dice& dice) {
    if (routes_[state].empty()) {
      for (auto& [target, word] : routes_from(hypothesis_, state, kMostRoutes)) {
        if (target == state || !is_sink_[target]) routes_[state].push_back(std::move(word));
      }
    }
    return dice.pick(routes_[state]);
  }

  const Automaton& hypothesis_;
  std::vector<Word> access_;
  std::vector<Word> lively_;               ///< by state, the inputs that lead to no sink
  std::vector<std::vector<Word>> routes_;  ///< by state, once needed
  std::vector<bool> is_sink_;
  std::vector<std::vector<Word>> identifying_;
  std::vector<Word> characterising_;
};

}  // namespace

std::unique_ptr<TestWords> finite_test_words(const Automaton& hypothesis, const Budget& budget) {
  return std::make_unique<FiniteTestWords>(hypothesis, budget);
}

}  // namespace hypersafe::learn
