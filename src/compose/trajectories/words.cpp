#include "compose/trajectories/words.hpp"

#include <unordered_set>

#include "base/collections.hpp"

namespace hypersafe::compose {

Words::Words(const Runs& runs, const Budget& budget, bool tells_states)
    : runs_(runs), budget_(budget), tells_states_(tells_states) {
  node_of({});
}

bool Words::may_halt(Node node) const {
  const std::span<const Runs::Position> set = sets_[node];
  return std::any_of(set.begin(), set.end(), [&](Runs::Position position) { return runs_.may_halt(position); });
}

Words::Node Words::node_of(std::vector<Runs::Position> positions) {
  sort_unique(positions);
  std::unordered_set<Runs::Position> known(positions.begin(), positions.end());
  for (std::size_t i = 0; runs_.merges_repeats() && i < positions.size(); ++i) {
    for (const search::Edge& edge : runs_.edges_of(positions[i])) {
      if (runs_.letter(edge.target) == runs_.letter(positions[0]) && known.insert(edge.target).second)
        positions.push_back(edge.target);
    }
  }
  sort_unique(positions);
  const Node node = sets_.intern(positions);
  after_.resize(sets_.size());
  return node;
}

const std::vector<Words::Node>& Words::after(Node node) {
  std::optional<std::vector<Node>>& known = after_[node];
  if (known) return *known;
  budget_.check();
  std::map<std::uint32_t, std::vector<Runs::Position>> groups;
  const auto add = [&](Runs::Position position) {
    groups[tells_states_ ? position : runs_.letter(position)].push_back(position);
  };
  if (node == kStart) std::for_each(runs_.initial().begin(), runs_.initial().end(), add);
  for (const Runs::Position position : sets_[node]) {
    for (const search::Edge& edge : runs_.edges_of(position)) {
      const bool repeats = runs_.letter(edge.target) == letter(node);
      if (!repeats || (!runs_.merges_repeats() && runs_.may_change(edge.target))) add(edge.target);
    }
  }
  std::vector<Node> nodes;
  nodes.reserve(groups.size());
  for (auto& [own, positions] : groups) nodes.push_back(node_of(std::move(positions)));
  return known.emplace(std::move(nodes));
}

bool Words::any_word(const std::function<bool(const Spelling&)>& visit) {
  Spelling word{.halts = true};
  // Each node on the way has the number of its successors that were tried.
  std::vector<std::pair<Node, std::size_t>> way{{kStart, 0}};
  while (true) {
    const std::vector<Node>& following = after(way.back().first);
    if (way.back().second == following.size()) {
      way.pop_back();
      if (way.empty()) return false;
      word.letters.pop_back();
      continue;
    }
    const Node node = following[way.back().second++];
    const bool repeats = !word.letters.empty() && word.letters.back() == letter(node);
    way.emplace_back(node, 0);
    word.letters.push_back(letter(node));
    budget_.check();
    if (!repeats && may_halt(node) && visit(word)) return true;
  }
}

}  // namespace hypersafe::compose
