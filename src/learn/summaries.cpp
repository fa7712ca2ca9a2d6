#include "learn/summaries.hpp"

#include <set>

namespace hypersafe::learn {

// A stack makes the product infinite, so the checker's search does not apply. But both stacks move together, and every
// call starts afresh: a balanced word is `u a` or `u call v return` for shorter balanced u and v. Such a word is longer
// than its parts, so Dijkstra's order finds the shortest (Knuth, A generalization of Dijkstra's algorithm, 1977).
std::vector<PairSummary> summaries_of(const Automaton& left, const Automaton& right, const Budget& budget) {
  using Pair = std::pair<State, State>;
  std::map<Pair, std::size_t> least_length;
  std::set<std::tuple<std::size_t, Word, Pair>> queue;
  const auto offer = [&](Pair pair, std::size_t length, const auto& make_word) {
    const auto [least, is_new] = least_length.try_emplace(pair, length);
    if (!is_new && least->second <= length) return;
    least->second = length;
    queue.emplace(length, make_word(), pair);
  };
  const auto nest = [&](const PairSummary& outer, const PairSummary& inner) {
    budget.check();
    for (const Symbol call : left.inputs.calls) {
      for (const Symbol input : left.inputs.returns) {
        offer({left.resumed[left.return_edge({inner.left, {outer.left, call}, input})],
               right.resumed[right.return_edge({inner.right, {outer.right, call}, input})]},
              outer.word.size() + inner.word.size() + 2, [&] {
                return joined(joined(outer.word, {&call, 1}), inner.word, {&input, 1});
              });
      }
    }
  };
  const Word internals = left.inputs.internals();
  std::vector<PairSummary> found;
  offer({left.initial, right.initial}, 0, [] { return Word(); });
  while (!queue.empty()) {
    auto [length, word, pair] = std::move(queue.extract(queue.begin()).value());
    if (length != least_length[pair]) continue;
    const PairSummary& last = found.emplace_back(PairSummary{pair.first, pair.second, std::move(word)});
    if (left.labels[last.left] != right.labels[last.right]) break;
    for (const Symbol input : internals) {
      offer({left.next(last.left, input), right.next(last.right, input)}, length + 1, [&] {
        return joined(last.word, {&input, 1});
      });
    }
    for (const PairSummary& other : found) {
      nest(other, last);
      nest(last, other);
    }
  }
  return found;
}

}  // namespace hypersafe::learn
