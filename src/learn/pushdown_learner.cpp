#include <array>

#include "base/collections.hpp"
#include "learn/learner.hpp"

// Learns a single-entry visibly pushdown automaton with a discrimination tree (Isberner, Foundations of Active Automata
// Learning, 2015, chapter 6). A state is a class of balanced words. Two words differ if some context, a prefix and a
// suffix around them, is accepted with one and not with the other.
namespace hypersafe::learn {
namespace {

class PushdownLearner : public Learner {
 public:
  using Learner::Learner;

  Automaton propose() override {
    if (tree_.empty()) {
      tree_.emplace_back();
      sift({});
    }
    for (;;) {
      const auto size = static_cast<State>(access_.size());
      if (std::size_t{size} * size * inputs().calls.size() * inputs().returns.size() > automata::kMostTransitions)
        throw TooManyStates();
      Automaton hypothesis = Automaton::blank(Kind::Dfa, inputs(), size);
      for (State state = 0; state < size; ++state) {
        hypothesis.labels[state] = teacher_.ask(access_[state])[0];
        for (const Symbol input : inputs().internals())
          hypothesis.targets[hypothesis.edge(state, input)] = sift(joined(access_[state], {&input, 1}));
      }
      for (std::size_t index = 0; index < hypothesis.resumed.size(); ++index) {
        const automata::Return step = hypothesis.return_at(index);
        hypothesis.resumed[index] = sift(joined(access_of({&step.caller, 1}), access_[step.from], {&step.input, 1}));
      }
      if (access_.size() == size) return hypothesis;
    }
  }

  // Replacing a prefix of the counterexample by the access words of the configuration that it leads to keeps the true
  // answer for the empty prefix, and gives the hypothesis's for the whole. Where it flips, a transition is wrong.
  void refine(const Automaton& hypothesis, const Word& counterexample) override {
    const WordView word = counterexample;
    const auto at = [&](std::size_t length) { return hypothesis.run(hypothesis.initial, word.first(length)); };
    const Word truth = teacher_.ask(word);
    std::size_t low = 0;
    for (std::size_t high = word.size(); high - low > 1;) {
      const std::size_t middle = (low + high) / 2;
      const automata::Configuration now = at(middle);
      (teacher_.ask(joined(access_of(now.stack), access_[now.state], word.subspan(middle))) == truth ? low : high) =
          middle;
    }
    const automata::Configuration before = at(low);
    const automata::Configuration after = at(low + 1);
    const Word transition = joined(access_of(std::span(before.stack).subspan(after.stack.size())),
                                   access_[before.state], word.subspan(low, 1));
    const std::size_t leaf = leaves_[after.state];
    tree_[leaf] = {access_of(after.stack), to_vector(word.subspan(low + 1))};
    leaves_[after.state] = tree_[leaf].children[1 - truth[0]] = tree_.size();
    tree_.push_back({.state = after.state});
    sift(transition);
  }

 private:
  /// A leaf has a state. An inner node has a context, and a child for each answer that was seen in it.
  struct TreeNode {
    Word prefix;
    Word suffix;
    std::array<std::size_t, 2> children{};
    std::optional<State> state;
  };

  Word access_of(std::span<const automata::Caller> stack) const {
    Word word;
    for (const automata::Caller& caller : stack) {
      append(word, access_[caller.state]);
      word.push_back(caller.call);
    }
    return word;
  }

  /// The state of a balanced word, which is a new one if no leaf fits.
  State sift(const Word& word) {
    std::size_t& node = reached_[word];
    while (!tree_[node].state) {
      const Symbol answer = teacher_.ask(joined(tree_[node].prefix, word, tree_[node].suffix))[0];
      if (tree_[node].children[answer] == 0) {
        admit(access_.size() + 1);
        leaves_.push_back(tree_[node].children[answer] = tree_.size());
        tree_.push_back({.state = static_cast<State>(access_.size())});
        access_.push_back(word);
      }
      node = tree_[node].children[answer];
    }
    return tree_[node].state.value();
  }

  std::vector<TreeNode> tree_;
  std::vector<Word> access_;         ///< by state
  std::vector<std::size_t> leaves_;  ///< by state
  std::map<Word, std::size_t> reached_;
};

}  // namespace

std::unique_ptr<Learner> make_pushdown_learner(Teacher& teacher, std::size_t most_states) {
  return std::make_unique<PushdownLearner>(teacher, most_states);
}

}  // namespace hypersafe::learn
