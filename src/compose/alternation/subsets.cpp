#include "base/collections.hpp"
#include "compose/alternation/acceptor.hpp"

namespace hypersafe::compose {
namespace {

/// The subset construction, with Miyano and Hayashi's breakpoints for a Weak operand.
///
/// A state is all states that the operand can be in, and those of them that are reached by runs with only accepting
/// arcs since the last breakpoint. The operand rejects exactly if the second set empties again and again. For a Safety
/// operand the two sets are equal, and only one is kept.
class SubsetComplement final : public Subsets {
 public:
  SubsetComplement(Acceptor& inner, bool has_breakpoints)
      : Subsets(inner.faults), inner_(inner), has_breakpoints_(has_breakpoints) {}

  Strength strength() const override { return has_breakpoints_ ? Strength::General : Strength::Weak; }

  std::vector<State> initial() override {
    all_ = inner_.initial();
    watched_.clear();
    const std::optional<State> state = intern();
    return state ? std::vector{*state} : std::vector<State>{};
  }

  std::span<const State> members(State state) const override { return sets_[states_[state][0]]; }
  bool accepts_all(State state) override { return members(state).empty(); }
  std::uint64_t reads(State state) override { return reads_[states_[state][0]]; }

 private:
  std::optional<State> intern() {
    const auto number = [&](std::vector<State>& set) {
      sort_unique(set);
      const std::uint32_t id = sets_.intern(set);
      if (id < reads_.size()) return id;
      reads_.push_back(0);
      is_hopeless_.push_back(
          std::any_of(set.begin(), set.end(), [&](State member) { return inner_.accepts_all(member); }));
      for (const State member : set) reads_.back() |= inner_.reads(member);
      return id;
    };
    const std::uint32_t all = number(all_);
    if (is_hopeless_[all]) return {};
    return states_.intern(std::array{all, number(watched_)});
  }

  void gather(std::span<const State> sources, Labels labels, bool accepting_only, std::vector<State>& targets) {
    ++round_;
    targets.clear();
    for (const State source : sources) {
      for (const Arc arc : inner_.step(source, labels)) {
        if (arc.target >= gathered_in_.size()) gathered_in_.resize(std::size_t{arc.target} * 2 + 1);
        if ((accepting_only && !arc.accepting) || std::exchange(gathered_in_[arc.target], round_) == round_) continue;
        targets.push_back(arc.target);
      }
    }
  }

  void compute(State state, Labels labels, std::vector<Arc>& arcs) override {
    const std::span<const State> watched = sets_[states_[state][1]];
    gather(members(state), labels, false, all_);
    watched_.clear();
    if (has_breakpoints_) gather(watched.empty() ? members(state) : watched, labels, true, watched_);
    const bool accepting = (has_breakpoints_ ? watched_ : all_).empty();
    if (const std::optional<State> target = intern()) arcs.push_back({*target, accepting});
  }

  Acceptor& inner_;
  bool has_breakpoints_;
  Interner<State> sets_;
  std::vector<std::uint64_t> reads_;
  std::vector<bool> is_hopeless_;
  Interner<std::uint32_t> states_;
  std::vector<State> all_;
  std::vector<State> watched_;
  std::vector<std::uint64_t> gathered_in_;
  std::uint64_t round_ = 0;
};

}  // namespace

std::unique_ptr<Subsets> make_subset_complement(Acceptor& inner) {
  return std::make_unique<SubsetComplement>(inner, false);
}

std::unique_ptr<Acceptor> make_breakpoint_complement(Acceptor& inner) {
  return std::make_unique<SubsetComplement>(inner, true);
}

}  // namespace hypersafe::compose
