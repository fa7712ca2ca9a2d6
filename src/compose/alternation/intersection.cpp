#include "compose/alternation/acceptor.hpp"

namespace hypersafe::compose {
namespace {

/// Where both operands must accept again and again, a state also says whether the first has done so since the last
/// accepting arc.
class Intersection final : public NumberedAcceptor {
 public:
  Intersection(Acceptor& first, Acceptor& second)
      : NumberedAcceptor(first.faults),
        first_(first),
        second_(second),
        takes_turns_(std::min(first.strength(), second.strength()) == Strength::General),
        scratches_(faults.size()) {}

  Strength strength() const override { return std::max(first_.strength(), second_.strength()); }
  std::size_t states() const override { return states_.size(); }
  Outlook outlook(State state) const override { return states_[state].outlook; }

  std::vector<State> initial() override {
    std::vector<State> states;
    for (const State second : second_.initial()) {
      for (const State first : first_.initial()) states.push_back(intern(first, second, false));
    }
    return states;
  }

  Word fingerprint(State state) const override {
    const Pair& pair = states_[state];
    return hash_of<Word>(
        std::array{first_.fingerprint(pair.first), second_.fingerprint(pair.second), Word{pair.first_has_accepted}});
  }

  void tidy() override {
    Acceptor::tidy();
    numbers_.tidy();
  }

 private:
  struct Pair {
    State first;
    State second;
    bool first_has_accepted;
    Outlook outlook;
  };
  struct alignas(64) Scratch {
    std::vector<Arc> of_first;
    std::vector<Arc> of_second;
  };

  // A state is below 2^31, which leaves a bit for the flag.
  State intern(State first, State second, bool first_has_accepted) {
    const Word key = Word{first} << 32 | Word{second} << 1 | Word{first_has_accepted};
    return static_cast<State>(numbers_.find_or_add(key, [&](std::size_t /*shard*/) {
      const Outlook one = first_.outlook(first);
      const Outlook other = second_.outlook(second);
      return states_.add(
          {first, second, first_has_accepted, {one.reads | other.reads, one.accepts_all && other.accepts_all}});
    }));
  }

  void compute(State state, Labels labels, unsigned worker, std::vector<Arc>& arcs) override {
    const Pair from = states_[state];
    Scratch& scratch = scratches_[worker];
    scratch.of_first.clear();
    scratch.of_second.clear();
    first_.step(from.first, labels, worker, scratch.of_first);
    if (!scratch.of_first.empty()) second_.step(from.second, labels, worker, scratch.of_second);
    for (const Arc second : scratch.of_second) {
      for (const Arc first : scratch.of_first) {
        const bool has_first = from.first_has_accepted || first.accepting;
        const bool accepting = has_first && second.accepting;
        arcs.push_back({intern(first.target, second.target, takes_turns_ && has_first && !accepting), accepting});
      }
    }
  }

  Acceptor& first_;
  Acceptor& second_;
  bool takes_turns_;
  SharedMap numbers_;
  SharedList<Pair> states_;
  std::vector<Scratch> scratches_;
};

}  // namespace

std::unique_ptr<NumberedAcceptor> make_intersection(Acceptor& first, Acceptor& second) {
  return std::make_unique<Intersection>(first, second);
}

}  // namespace hypersafe::compose
