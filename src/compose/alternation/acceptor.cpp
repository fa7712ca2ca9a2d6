#include "compose/alternation/acceptor.hpp"

namespace hypersafe::compose {
namespace {

/// States are below it, so that an arc fits 32 bits, and the inner nodes of the trie come after them.
constexpr Word kFirstTrieNode = Word{1} << 31;

std::uint32_t code_of(Acceptor::Arc arc) { return arc.target << 1 | (arc.accepting ? 1 : 0); }
Acceptor::Arc arc_of(std::uint32_t code) { return {code >> 1, (code & 1) != 0}; }

}  // namespace

// Labels that the state does not read are left out, so that their steps are worked out once.
Acceptor::Begun Acceptor::begin_step(State state, Labels labels) {
  const std::uint64_t reads = labels.size() == 1 ? 1 : outlook(state).reads;
  const auto new_node = [&](std::size_t /*shard*/) {
    const Word node = kFirstTrieNode + trie_nodes_++;
    if (node > UINT32_MAX) throw std::bad_alloc();
    return node;
  };
  Word node = state;
  for (std::size_t trace = 0; trace + 1 < labels.size(); ++trace) {
    if ((reads >> trace & 1) != 0) node = steps_.find_or_add(node << 32 | labels[trace], new_node);
  }
  return {state, node << 32, (reads >> (labels.size() - 1) & 1) != 0 ? ~LabelId{0} : 0};
}

Word Acceptor::remember(Word key, State state, Labels labels, unsigned worker) {
  std::vector<Arc> arcs;
  if (!faults[worker].any()) compute(state, labels, worker, arcs);
  if (faults[worker].any()) return kNoArcs;
  Word code = arcs.size() == 1 ? Word{code_of(arcs[0])} << 32 | kOneArc : kNoArcs;
  if (arcs.size() > 1) {
    std::vector<std::uint32_t> list(arcs.size());
    std::transform(arcs.begin(), arcs.end(), list.begin(), code_of);
    code = Word{arc_lists_.intern(list)} << 32 | kListOfArcs;
  }
  return steps_.find_or_add(key, [code](std::size_t /*shard*/) { return code; });
}

void Acceptor::append_arcs(Word code, std::vector<Arc>& arcs) const {
  const auto upper = static_cast<std::uint32_t>(code >> 32);
  if ((code & kOneArc) != 0) arcs.push_back(arc_of(upper));
  if ((code & kListOfArcs) == 0) return;
  for (const std::uint32_t arc : arc_lists_[upper]) arcs.push_back(arc_of(arc));
}

}  // namespace hypersafe::compose
