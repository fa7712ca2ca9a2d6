#include "base/collections.hpp"
#include "compose/alternation/acceptor.hpp"

namespace hypersafe::compose {
namespace {

constexpr std::uint32_t kNoNode = UINT32_MAX;
constexpr std::uint32_t kNothingHappens = UINT32_MAX;

/// One thread's tree under construction. Its nodes are numbered by age, and each state of the operand sits in one.
class alignas(64) Tree {
 public:
  struct Place {
    Acceptor::State state;
    std::uint32_t node;
  };

  std::vector<std::uint32_t> parents;
  std::vector<Place> places;
  std::vector<Acceptor::Arc> arcs;

  /// Where a state arrives in several nodes, it stays in the older branch, and there as deep as it can.
  void keep_best_places() {
    sizes_.assign(parents.size(), 1);
    for (std::size_t node = parents.size(); node-- > 1;) sizes_[parents[node]] += sizes_[node];
    next_free_.assign(parents.size(), 0);
    ranks_.resize(parents.size());
    for (std::size_t node = 0; node < parents.size(); ++node) {
      if (node != 0)
        next_free_[node] = std::exchange(next_free_[parents[node]], next_free_[parents[node]] + sizes_[node]);
      ranks_[node] = next_free_[node] + sizes_[node] - 1;
    }
    const auto order = [&](Place place) { return Word{place.state} << 32 | ranks_[place.node]; };
    std::sort(places.begin(), places.end(), [&](Place a, Place b) { return order(a) < order(b); });
    places.erase(std::unique(places.begin(), places.end(), [](Place a, Place b) { return a.state == b.state; }),
                 places.end());
  }

  /// Removes empty nodes, and folds in the children of each node whose states have all moved into them. Returns the
  /// priority of the step.
  std::uint32_t prune(std::size_t old_nodes) {
    fates_.assign(parents.size(), {});
    for (const Place place : places) fates_[place.node].holds_own = fates_[place.node].is_alive = true;
    for (std::size_t node = parents.size(); node-- > 1;) fates_[parents[node]].is_alive |= fates_[node].is_alive;
    std::uint32_t priority = kNothingHappens;
    std::uint32_t kept = 0;
    for (std::uint32_t node = 0; node < fates_.size(); ++node) {
      const std::uint32_t parent = parents[node];
      Fate& fate = fates_[node];
      if (parent != kNoNode && fates_[parent].absorbs) {
        fate.absorbs = true;
        fate.name = fates_[parent].name;
      } else if (fate.is_alive) {
        fate.absorbs = !fate.holds_own;
        if (fate.absorbs) priority = std::min(priority, 2 * node + 2);
        fate.name = kept++;
        parents[fate.name] = parent == kNoNode ? kNoNode : fates_[parent].name;
      } else if (node < old_nodes) {
        priority = std::min(priority, 2 * node + 1);
      }
    }
    parents.resize(kept);
    for (Place& place : places) place.node = fates_[place.node].name;
    return priority;
  }

  /// The number of nodes, their parents, and then each state with its node.
  std::span<const std::uint32_t> code() {
    code_.assign(1, static_cast<std::uint32_t>(parents.size()));
    append(code_, parents);
    for (const Place place : places) {
      code_.push_back(place.state);
      code_.push_back(place.node);
    }
    return code_;
  }

 private:
  struct Fate {
    bool holds_own = false;
    bool is_alive = false;
    bool absorbs = false;
    std::uint32_t name = kNoNode;
  };

  std::vector<std::uint32_t> sizes_;
  std::vector<std::uint32_t> next_free_;
  std::vector<std::uint32_t> ranks_;
  std::vector<Fate> fates_;
  std::vector<std::uint32_t> code_;
};

/// Complements any Büchi automaton by Safra's determinization, with Piterman's compact names.
///
/// A step has a priority: 2i + 2 if node i is the oldest to succeed, 2i + 1 if it is the oldest to die. The operand
/// accepts exactly if the least priority that recurs is even. So the complement guesses an odd one, and from then on
/// sees it again and again and none below it.
class SafraComplement final : public NumberedAcceptor {
 public:
  explicit SafraComplement(Acceptor& inner)
      : NumberedAcceptor(inner.faults), inner_(inner), scratches_(faults.size()) {}

  Strength strength() const override { return Strength::General; }
  std::size_t states() const override { return states_.size(); }

  std::vector<State> initial() override {
    Tree tree;
    tree.parents = {kNoNode};
    for (const State state : inner_.initial()) tree.places.push_back({state, 0});
    tree.keep_best_places();
    tree.prune(0);
    const Outlook of_any = outlook_of_any(tree);
    if (of_any.accepts_all) return {};
    return {intern({trees_.intern(tree.code()), kUndecided, {of_any.reads, tree.places.empty()}})};
  }

  Outlook outlook(State state) const override { return states_[state].outlook; }

  Word fingerprint(State state) const override {
    const std::span<const std::uint32_t> code = trees_[states_[state].tree];
    Word sum = 0;
    for (std::size_t i = 1 + code[0]; i < code.size(); i += 2)
      sum += hash_of<Word>(std::array{inner_.fingerprint(code[i]), Word{code[i + 1]}});
    return hash_of<Word>(std::array{sum, hash_of(code.first(1 + code[0])), Word{states_[state].guess}});
  }

  void tidy() override {
    Acceptor::tidy();
    trees_.tidy();
    numbers_.tidy();
  }

 private:
  static constexpr std::uint32_t kUndecided = 0;

  struct Described {
    std::uint32_t tree;
    std::uint32_t guess;
    Outlook outlook;
  };

  Outlook outlook_of_any(const Tree& tree) const {
    Outlook any{0, false};
    for (const Tree::Place place : tree.places) {
      const Outlook own = inner_.outlook(place.state);
      any = {any.reads | own.reads, any.accepts_all || own.accepts_all};
    }
    return any;
  }

  State intern(const Described& state) {
    const auto add = [&](std::size_t /*shard*/) { return states_.add(state); };
    return static_cast<State>(numbers_.find_or_add(Word{state.tree} << 32 | state.guess, add));
  }

  void compute(State state, Labels labels, unsigned worker, std::vector<Arc>& arcs) override {
    const std::uint32_t guess = states_[state].guess;
    const std::span<const std::uint32_t> code = trees_[states_[state].tree];
    const std::uint32_t old_nodes = code[0];
    // Each node gets a youngest child, for the states that it reaches by accepting arcs.
    Tree& tree = scratches_[worker];
    tree.parents.assign(code.begin() + 1, code.begin() + 1 + old_nodes);
    for (std::uint32_t node = 0; node < old_nodes; ++node) tree.parents.push_back(node);
    tree.places.clear();
    for (std::size_t i = 1 + old_nodes; i < code.size(); i += 2) {
      tree.arcs.clear();
      inner_.step(code[i], labels, worker, tree.arcs);
      for (const Arc arc : tree.arcs)
        tree.places.push_back({arc.target, code[i + 1] + (arc.accepting ? old_nodes : 0)});
    }
    tree.keep_best_places();
    const std::uint32_t priority = tree.prune(old_nodes);
    const Outlook of_any = outlook_of_any(tree);
    if (of_any.accepts_all || (!tree.places.empty() && priority < guess)) return;
    const auto with_guess = [&, number = trees_.intern(tree.code())](std::uint32_t own) {
      return intern({number, own, {of_any.reads, tree.places.empty()}});
    };
    if (tree.places.empty()) {
      arcs.push_back({with_guess(kUndecided), true});
    } else if (guess != kUndecided) {
      arcs.push_back({with_guess(guess), priority == guess});
    } else {
      arcs.push_back({with_guess(kUndecided), false});
      if (priority % 2 == 1) arcs.push_back({with_guess(priority), false});
    }
  }

  Acceptor& inner_;
  SharedInterner trees_;
  SharedMap numbers_;
  SharedList<Described> states_;
  std::vector<Tree> scratches_;
};

}  // namespace

std::unique_ptr<NumberedAcceptor> make_safra_complement(Acceptor& inner) {
  return std::make_unique<SafraComplement>(inner);
}

}  // namespace hypersafe::compose
