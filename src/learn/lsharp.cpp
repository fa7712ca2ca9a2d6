#include <algorithm>
#include <numeric>

#include "base/collections.hpp"
#include "learn/learner.hpp"

// L# (Vaandrager, Garhewal, Rot and Wißmann, TACAS 2022). Two nodes of the tree of answers are apart if some word is
// known to get different answers after them. The basis is a subtree whose nodes are pairwise apart: they are the
// states. Each edge that leaves it is queried until it is apart from all states but one, its target, or from all of
// them.
namespace hypersafe::learn {
namespace {

class LSharp : public Learner {
 public:
  LSharp(Teacher& teacher, std::size_t most_states) : Learner(teacher, most_states), tree_(kind()) {}

  Automaton propose() override {
    if (basis_.empty()) promote({});
    for (bool has_changed = true; has_changed;) {
      has_changed = false;
      for (std::size_t edge = 0; edge < edges_.size(); ++edge) has_changed |= identify(edge);
    }
    Automaton hypothesis = Automaton::blank(kind(), inputs(), static_cast<State>(basis_.size()));
    for (std::size_t edge = 0; edge < edges_.size(); ++edge) hypothesis.targets[edge] = edges_[edge].candidates[0];
    for (std::size_t index = 0; index < hypothesis.labels.size(); ++index)
      hypothesis.labels[index] = tree_.label(kind() == Kind::Mealy ? node_of(index) : basis_[index].node);
    return hypothesis;
  }

  // Invariant: `suffix` sets the node of `word` apart from the state that the hypothesis gives it. Each round halves
  // how far `word` reaches beyond the basis, until it is an edge, which thereby loses its only candidate.
  void refine(const Automaton& hypothesis, const Word& counterexample) override {
    ask(counterexample);
    const auto split = counterexample.end() - (kind() == Kind::Mealy ? 1 : 0);
    Word word(counterexample.begin(), split);
    Word suffix(split, counterexample.end());
    for (std::size_t inside = 0; (inside = length_to_frontier(word)) < word.size();) {
      const WordView head = WordView(word).first((inside + word.size()) / 2);
      const WordView tail = WordView(word).subspan(head.size());
      const Basis& state = basis_[hypothesis.run(hypothesis.initial, head).state];
      ask(joined(state.access, tail, suffix));
      if (std::optional<Word> separator = tree_.separator(tree_.after(AnswerTree::kRoot, head), state.node)) {
        suffix = std::move(*separator);
        word.resize(head.size());
      } else {
        word = joined(state.access, tail);
      }
    }
  }

 private:
  using Node = AnswerTree::Node;

  /// Choosing a query costs the cube of this, so only so many candidates have a say.
  static constexpr std::size_t kMostWeighed = 24;

  struct Basis {
    Word access;
    Node node;
    std::size_t arrivals = 0;  ///< edges that were found to lead here
  };

  struct Edge {
    std::vector<State> candidates;
    bool is_in_basis = false;
  };

  void ask(const Word& word) { tree_.record(word, teacher_.ask(word)); }

  Node node_of(std::size_t edge) const {
    return tree_.child(basis_[edge / inputs().size()].node, edge % inputs().size());
  }

  std::size_t length_to_frontier(WordView word) const {
    std::size_t length = 0;
    for (State state = 0; length < word.size();) {
      const Edge& edge = edges_[std::size_t{state} * inputs().size() + word[length++]];
      if (!edge.is_in_basis) break;
      state = edge.candidates[0];
    }
    return length;
  }

  void promote(const Word& access) {
    admit(basis_.size() + 1);
    ask(access);
    for (Edge& edge : edges_) {
      if (!edge.is_in_basis) edge.candidates.push_back(static_cast<State>(basis_.size()));
    }
    basis_.push_back({access, tree_.after(AnswerTree::kRoot, access)});
    std::vector<State> all(basis_.size());
    std::iota(all.begin(), all.end(), 0);
    edges_.resize(edges_.size() + inputs().size(), {all});
  }

  /// Whether the tree or the basis grew.
  bool identify(std::size_t edge) {
    if (edges_[edge].is_in_basis) return false;
    const auto word = [&] { return joined(basis_[edge / inputs().size()].access, Word(1, edge % inputs().size())); };
    for (bool has_asked = false;; has_asked = true) {
      std::vector<State>& candidates = edges_[edge].candidates;
      const Node node = node_of(edge);
      std::erase_if(candidates, [&](State state) { return tree_.separator(node, basis_[state].node).has_value(); });
      if (candidates.empty()) {
        edges_[edge] = {{static_cast<State>(basis_.size())}, true};
        promote(word());
        return true;
      }
      if (candidates.size() == 1 && node != AnswerTree::kNone) {
        if (has_asked) ++basis_[candidates[0]].arrivals;
        return has_asked;
      }
      ask(joined(word(), best_separator(candidates, static_cast<State>(edge / inputs().size()))));
    }
  }

  const Word& separator_of(State first, State second) {
    const auto [entry, is_new] = separators_.try_emplace(std::minmax(first, second));
    if (is_new) entry->second = tree_.separator(basis_[first].node, basis_[second].node).value();
    return entry->second;
  }

  /// The separator of two candidates that is expected to rule out most. An edge is likelier to lead where others do, or
  /// back to its source.
  Word best_separator(std::vector<State> candidates, State source) {
    const auto weight = [&](State state) {
      return 1 + basis_[state].arrivals + (state == source ? inputs().size() : 0);
    };
    std::stable_sort(candidates.begin(), candidates.end(), [&](State a, State b) { return weight(a) > weight(b); });
    candidates.resize(std::min(candidates.size(), kMostWeighed));
    std::vector<Word> options;
    for (std::size_t first = 0; first < candidates.size(); ++first) {
      for (std::size_t second = 0; second < first; ++second)
        options.push_back(separator_of(candidates[first], candidates[second]));
    }
    sort_unique(options);
    Word best;
    std::size_t best_score = 0;
    std::vector<Word> answers(candidates.size());
    for (const Word& option : options) {
      std::size_t score = 0;
      for (std::size_t first = 0; first < candidates.size(); ++first) {
        answers[first] = tree_.labels_along(basis_[candidates[first]].node, option);
        for (std::size_t second = 0; second < first; ++second) {
          if (differ(answers[first], answers[second])) score += weight(candidates[first]) + weight(candidates[second]);
        }
      }
      if (score <= best_score) continue;
      best = option;
      best_score = score;
    }
    if (kind() == Kind::Mealy) lengthen(best, candidates);
    return best;
  }

  /// A Mealy machine shows every output of a query, so one query can go on to tell further candidates apart.
  void lengthen(Word& word, const std::vector<State>& candidates) const {
    for (std::size_t first = 0; first < candidates.size(); ++first) {
      for (std::size_t second = 0; second < first; ++second) {
        const Node one = basis_[candidates[first]].node;
        const Node other = basis_[candidates[second]].node;
        if (differ(tree_.labels_along(one, word), tree_.labels_along(other, word))) continue;
        if (const std::optional<Word> more = tree_.separator(tree_.after(one, word), tree_.after(other, word)))
          append(word, *more);
      }
    }
  }

  /// Only a Mealy machine's answer shows the labels before the last.
  bool differ(const Word& first, const Word& second) const {
    for (std::size_t step = kind() == Kind::Mealy ? 0 : first.size() - 1; step < first.size(); ++step) {
      if (first[step] != second[step] && std::max(first[step], second[step]) != AnswerTree::kUnknown) return true;
    }
    return false;
  }

  /// Only what the learner asked itself. The teacher's tree also holds the tests, which would slow every comparison.
  AnswerTree tree_;
  std::vector<Basis> basis_;
  std::vector<Edge> edges_;  ///< as in an Automaton
  std::map<std::pair<State, State>, Word> separators_;
};

}  // namespace

std::unique_ptr<Learner> make_lsharp(Teacher& teacher, std::size_t most_states) {
  return std::make_unique<LSharp>(teacher, most_states);
}

}  // namespace hypersafe::learn
