#include <map>

#include "base/collections.hpp"
#include "compose/alternation/acceptor.hpp"

namespace hypersafe::compose {
namespace {

/// Complements any Büchi automaton by Safra's determinization, with Piterman's compact names.
///
/// A tree's nodes are numbered by age, and each state of the operand sits in one node. A step has a priority: 2i + 2 if
/// node i is the oldest to succeed, 2i + 1 if it is the oldest to die. The operand accepts exactly if the least
/// priority that recurs is even. So the complement guesses an odd one, and from then on sees it again and again and
/// none below it.
class SafraComplement final : public Acceptor {
 public:
  explicit SafraComplement(Acceptor& inner) : Acceptor(inner.faults), inner_(inner) {}

  Strength strength() const override { return Strength::General; }

  std::vector<State> initial() override {
    Tree tree{{kNoNode}, {}};
    for (const State state : inner_.initial()) tree.places[state] = 0;
    prune(tree, 0);
    if (is_hopeless(tree)) return {};
    return {intern(tree, kUndecided)};
  }

  bool accepts_all(State state) override {
    return states_[state][1] == kUndecided && trees_[states_[state][0]].size() == 1;
  }

  std::uint64_t reads(State state) override { return reads_[states_[state][0]]; }

 private:
  static constexpr std::uint32_t kNoNode = UINT32_MAX;
  static constexpr std::uint32_t kNothingHappens = UINT32_MAX;
  static constexpr std::uint32_t kUndecided = 0;

  struct Tree {
    std::vector<std::uint32_t> parents;
    std::map<State, std::uint32_t> places;
  };

  bool is_hopeless(const Tree& tree) {
    return std::any_of(tree.places.begin(), tree.places.end(),
                       [&](auto place) { return inner_.accepts_all(place.first); });
  }

  State intern(const Tree& tree, std::uint32_t guess) {
    std::vector<std::uint32_t> code{static_cast<std::uint32_t>(tree.parents.size())};
    append(code, tree.parents);
    for (const auto& [state, node] : tree.places) code.insert(code.end(), {state, node});
    const std::uint32_t id = trees_.intern(code);
    if (id == reads_.size()) {
      reads_.push_back(0);
      for (const auto& [state, node] : tree.places) reads_.back() |= inner_.reads(state);
    }
    return states_.intern(std::array{id, guess});
  }

  /// Where a state arrives in several nodes, it stays in the older branch, and there as deep as it can.
  static std::vector<std::uint32_t> preference(const std::vector<std::uint32_t>& parents) {
    std::vector<std::uint32_t> sizes(parents.size(), 1);
    for (std::size_t node = parents.size(); node-- > 1;) sizes[parents[node]] += sizes[node];
    std::vector<std::uint32_t> next_free(parents.size());
    std::vector<std::uint32_t> ranks(parents.size());
    for (std::size_t node = 0; node < parents.size(); ++node) {
      if (node != 0) next_free[node] = std::exchange(next_free[parents[node]], next_free[parents[node]] + sizes[node]);
      ranks[node] = next_free[node] + sizes[node] - 1;
    }
    return ranks;
  }

  /// Removes empty nodes, and folds in the children of each node whose states have all moved into them.
  static std::uint32_t prune(Tree& tree, std::size_t old_nodes) {
    const std::size_t count = tree.parents.size();
    std::vector<bool> holds_own(count);
    for (const auto& [state, node] : tree.places) holds_own[node] = true;
    std::vector<bool> is_alive = holds_own;
    for (std::size_t node = count; node-- > 1;)
      is_alive[tree.parents[node]] = is_alive[tree.parents[node]] || is_alive[node];

    std::uint32_t priority = kNothingHappens;
    std::vector<std::uint32_t> renamed(count, kNoNode);
    std::vector<bool> absorbs(count);
    std::vector<std::uint32_t> parents;
    for (std::uint32_t node = 0; node < count; ++node) {
      const std::uint32_t parent = tree.parents[node];
      if (parent != kNoNode && absorbs[parent]) {
        absorbs[node] = true;
        renamed[node] = renamed[parent];
      } else if (is_alive[node]) {
        absorbs[node] = !holds_own[node];
        if (absorbs[node]) priority = std::min(priority, 2 * node + 2);
        renamed[node] = static_cast<std::uint32_t>(parents.size());
        parents.push_back(parent == kNoNode ? kNoNode : renamed[parent]);
      } else if (node < old_nodes) {
        priority = std::min(priority, 2 * node + 1);
      }
    }
    tree.parents = std::move(parents);
    for (auto& [state, node] : tree.places) node = renamed[node];
    return priority;
  }

  void compute(State state, Labels labels, std::vector<Arc>& arcs) override {
    const std::uint32_t guess = states_[state][1];
    const std::vector<std::uint32_t> code = to_vector(trees_[states_[state][0]]);
    const std::uint32_t old_nodes = code[0];
    // Each node gets a youngest child, for the states that it reaches by accepting arcs.
    Tree tree{to_vector(std::span(code).subspan(1, old_nodes)), {}};
    for (std::uint32_t node = 0; node < old_nodes; ++node) tree.parents.push_back(node);
    const std::vector<std::uint32_t> ranks = preference(tree.parents);
    for (std::size_t i = 1 + old_nodes; i < code.size(); i += 2) {
      for (const Arc arc : inner_.step(code[i], labels)) {
        const std::uint32_t node = code[i + 1] + (arc.accepting ? old_nodes : 0);
        std::uint32_t& place = tree.places.try_emplace(arc.target, node).first->second;
        if (ranks[node] < ranks[place]) place = node;
      }
    }
    const std::uint32_t priority = prune(tree, old_nodes);
    if (is_hopeless(tree)) return;
    if (tree.parents.empty()) {
      arcs.push_back({intern(tree, kUndecided), true});
    } else if (guess != kUndecided) {
      if (priority >= guess) arcs.push_back({intern(tree, guess), priority == guess});
    } else {
      arcs.push_back({intern(tree, kUndecided), false});
      if (priority % 2 == 1) arcs.push_back({intern(tree, priority), false});
    }
  }

  Acceptor& inner_;
  Interner<std::uint32_t> trees_;  ///< the number of nodes, their parents, then (state, node) pairs
  std::vector<std::uint64_t> reads_;
  Interner<std::uint32_t> states_;
};

}  // namespace

std::unique_ptr<Acceptor> make_safra_complement(Acceptor& inner) { return std::make_unique<SafraComplement>(inner); }

}  // namespace hypersafe::compose
