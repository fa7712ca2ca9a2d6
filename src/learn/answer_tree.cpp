#include "learn/answer_tree.hpp"

#include <algorithm>

namespace hypersafe::learn {

AnswerTree::Node AnswerTree::child(Node node, Symbol input) const {
  Node found = node == kNone ? kNone : nodes_[node].first_child;
  while (found != kNone && nodes_[found].input != input) found = nodes_[found].next_sibling;
  return found;
}

AnswerTree::Node AnswerTree::after(Node node, WordView word) const {
  for (const Symbol input : word) node = child(node, input);
  return node;
}

Word AnswerTree::word_of(Node node) const {
  Word word;
  for (; node != kRoot; node = nodes_[node].parent) word.push_back(nodes_[node].input);
  std::reverse(word.begin(), word.end());
  return word;
}

Word AnswerTree::labels_along(Node node, WordView word) const {
  Word labels(word.size() + 1, kUnknown);
  // In a Mealy machine a node's own label belongs to the step before it.
  if (!is_mealy_) labels[0] = label(node);
  for (std::size_t step = 0; step < word.size() && node != kNone; ++step) {
    node = child(node, word[step]);
    labels[step + 1] = label(node);
  }
  return labels;
}

std::optional<Word> AnswerTree::answer(WordView word) const {
  const Word labels = labels_along(kRoot, word);
  const Word outputs(is_mealy_ ? labels.begin() + 1 : labels.end() - 1, labels.end());
  return !outputs.empty() && outputs.back() == kUnknown ? std::nullopt : std::optional(outputs);
}

std::vector<AnswerTree::Node> AnswerTree::answered() const {
  std::vector<bool> is_implied(size());
  std::vector<Node> found;
  for (Node node = size(); node-- > 0;) {
    if (label(node) == kUnknown) continue;
    if (!is_implied[node]) found.push_back(node);
    if (is_mealy_) is_implied[nodes_[node].parent] = true;
  }
  std::reverse(found.begin(), found.end());
  return found;
}

AnswerTree::Node AnswerTree::grow(Node node, Symbol input) {
  if (const Node known = child(node, input); known != kNone) return known;
  nodes_.push_back({node, kNone, nodes_[node].first_child, input});
  return nodes_[node].first_child = size() - 1;
}

void AnswerTree::forget(Node node) {
  nodes_[node].label = kUnknown;
  for (Node later = node + 1; is_mealy_ && later < size(); ++later) {
    const Node parent = nodes_[later].parent;
    if (parent != kRoot && label(parent) == kUnknown) nodes_[later].label = kUnknown;
  }
}

bool AnswerTree::record(WordView word, WordView answer) {
  const auto set = [&](Node node, Symbol output) {
    if (label(node) == kUnknown) nodes_[node].label = output;
    if (label(node) == output) return true;
    forget(node);
    return false;
  };
  Node node = kRoot;
  for (std::size_t step = 0; step < word.size(); ++step) {
    node = grow(node, word[step]);
    if (is_mealy_ && !set(node, answer[step])) return false;
  }
  return is_mealy_ || set(node, answer[0]);
}

std::optional<Word> AnswerTree::separator(Node first, Node second) const {
  if (first == kNone || second == kNone) return {};
  pairs_.assign(1, {first, second});
  for (std::size_t next = 0; next < pairs_.size(); ++next) {
    const auto [one, other] = pairs_[next];
    const bool is_known = label(one) != kUnknown && label(other) != kUnknown && (next != 0 || !is_mealy_);
    if (is_known && label(one) != label(other)) {
      Word word = word_of(one);
      word.erase(word.begin(), word.begin() + static_cast<std::ptrdiff_t>(word_of(first).size()));
      return word;
    }
    for (Node below = nodes_[one].first_child; below != kNone; below = nodes_[below].next_sibling) {
      if (const Node twin = child(other, nodes_[below].input); twin != kNone) pairs_.emplace_back(below, twin);
    }
  }
  return {};
}

std::optional<Word> AnswerTree::counterexample(const Automaton& hypothesis) const {
  std::vector<State> states(size(), hypothesis.initial);
  std::vector<std::uint32_t> depths(size());
  Node best = kNone;
  for (Node node = kRoot; node < size(); ++node) {
    const Entry& entry = nodes_[node];
    if (node != kRoot) {
      states[node] = hypothesis.next(states[entry.parent], entry.input);
      depths[node] = depths[entry.parent] + 1;
    }
    if (entry.label == kUnknown || (best != kNone && depths[best] <= depths[node])) continue;
    const Symbol predicted = hypothesis.inputs.is_pushdown() ? hypothesis.answer(word_of(node))[0]
                             : is_mealy_                     ? hypothesis.output(states[entry.parent], entry.input)
                                                             : hypothesis.labels[states[node]];
    if (predicted != entry.label) best = node;
  }
  return best == kNone ? std::nullopt : std::optional(word_of(best));
}

}  // namespace hypersafe::learn
