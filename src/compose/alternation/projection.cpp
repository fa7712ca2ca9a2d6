#include "base/collections.hpp"
#include "compose/alternation/acceptor.hpp"

namespace hypersafe::compose {
namespace {

/// Guesses the steps of a block of traces alongside a run of the inner automaton.
///
/// A state is an id per trace, the inner state, the condition that it waits for next (the inner automaton's first, then
/// each fairness condition), and the compassion conditions whose requests it has guessed will not come again.
class Projection final : public Acceptor {
 public:
  Projection(const Copies& copies, Acceptor& inner, unsigned first, unsigned end, const std::vector<bool>& goes_on)
      : Acceptor(inner.faults), copies_(copies), inner_(inner), first_(first), traces_(end - first) {
    for (unsigned trace = 0; trace < traces_; ++trace) {
      const std::vector<Fairness>& fairness = copies.source(first + trace).slice.total->fairness;
      for (std::size_t i = 0; i < fairness.size(); ++i)
        conditions_.push_back({trace, 2 * i, fairness[i].request != kTrue});
      can_leave_.push_back(goes_on[first + trace]);
    }
  }

  Strength strength() const override { return conditions_.empty() ? inner_.strength() : Strength::General; }

  std::vector<State> initial() override {
    std::vector<State> states;
    std::vector<std::vector<StateId>> choices;
    for (unsigned trace = 0; trace < traces_; ++trace) {
      choices.push_back(copies_.graph(first_ + trace).initial);
      if (choices.back().empty()) return {};
      // This also gives the graph the label that stands in for a trace that has left.
      shape_of(trace, choices.back()[0]);
      if (copies_.graph(first_ + trace).shape_of(choices.back()[0]).groups() == 0) can_leave_[trace] = false;
    }
    for (const State inner : inner_.initial()) {
      for_each_state(choices, {inner, 0}, [&](State state) { states.push_back(state); });
    }
    return states;
  }

  bool accepts_all(State state) override {
    const std::span<const std::uint32_t> key = states_[state];
    return std::all_of(key.begin(), key.begin() + traces_, [](StateId id) { return id == kLeft; }) &&
           inner_.accepts_all(key[traces_]);
  }

  std::uint64_t reads(State state) override { return inner_.reads(states_[state][traces_]); }

 private:
  /// In place of an id: the trace no longer matters, and any state of it can go on.
  static constexpr StateId kLeft = UINT32_MAX;

  struct Condition {
    unsigned trace;
    std::size_t column;
    bool is_compassion;
  };

  explore::Shape shape_of(unsigned trace, StateId id) const {
    copies_.ensure_expanded(first_ + trace, id);
    const explore::Shape shape = copies_.graph(first_ + trace).shape_of(id);
    faults.in_model |= shape.status() == explore::Status::Faults;
    return shape;
  }

  /// `rest` starts with the inner state.
  template <class Visit>
  void for_each_state(const std::vector<std::vector<StateId>>& choices, const std::vector<std::uint32_t>& rest,
                      Visit visit) {
    const std::uint64_t read = inner_.reads(rest[0]) >> first_;
    const auto leaves = [&](std::size_t trace) { return can_leave_[trace] && (read >> trace & 1) == 0; };
    key_.resize(traces_);
    append(key_, rest);
    choice_.assign(traces_, 0);
    do {
      if (++ticks_ % 1024 == 0) copies_.search_context().budget.check();
      for (std::size_t trace = 0; trace < traces_; ++trace)
        key_[trace] = leaves(trace) ? kLeft : choices[trace][choice_[trace]];
      visit(states_.intern(key_));
    } while (next_tuple(choice_, [&](std::size_t trace) { return leaves(trace) ? 1 : choices[trace].size(); }));
  }

  void compute(State state, Labels outer, std::vector<Arc>& arcs) override {
    const std::vector<std::uint32_t> from = to_vector(states_[state]);
    std::vector<std::size_t> group_counts;
    for (unsigned trace = 0; trace < traces_; ++trace)
      group_counts.push_back(from[trace] == kLeft ? 1 : shape_of(trace, from[trace]).groups());
    if (contains(group_counts, 0U)) return;
    std::vector<LabelId> labels = to_vector(outer);
    labels.resize(first_ + traces_);
    std::vector<std::size_t> groups(traces_);
    std::vector<std::vector<StateId>> targets(traces_);
    do {
      if (++ticks_ % 1024 == 0) copies_.search_context().budget.check();
      for (unsigned trace = 0; trace < traces_; ++trace) {
        targets[trace].assign(from[trace] == kLeft ? 1 : 0, kLeft);
        if (from[trace] == kLeft) continue;
        const Graph& graph = copies_.graph(first_ + trace);
        const explore::Shape shape = graph.shape_of(from[trace]);
        labels[first_ + trace] = shape.label(groups[trace]);
        for (const std::uint32_t offset : shape.offsets(groups[trace]))
          targets[trace].push_back(graph.targets_of(from[trace])[offset]);
      }
      for (const Arc arc : inner_.step(from[traces_], labels)) add_arcs(from, labels, targets, arc, arcs);
    } while (next_tuple(groups, [&](std::size_t trace) { return group_counts[trace]; }));
  }

  void add_arcs(std::span<const std::uint32_t> from, Labels labels, const std::vector<std::vector<StateId>>& targets,
                Arc inner, std::vector<Arc>& arcs) {
    const std::span<const std::uint32_t> silenced = from.subspan(traces_ + 2);
    const auto holds = [&](std::size_t index, std::size_t part) {
      const unsigned trace = first_ + conditions_[index].trace;
      return copies_.graph(trace).values_of_label(labels[trace])[conditions_[index].column + part] != 0;
    };
    if (std::any_of(silenced.begin(), silenced.end(), [&](std::uint32_t index) { return holds(index, 0); })) return;
    std::uint32_t awaited = from[traces_ + 1];
    if (awaited == 0 && inner.accepting) ++awaited;
    while (awaited != 0 && awaited <= conditions_.size() && (holds(awaited - 1, 1) || contains(silenced, awaited - 1)))
      ++awaited;
    const bool accepting = awaited > conditions_.size();
    rest_.assign({inner.target, accepting ? 0 : awaited});
    append(rest_, silenced);
    const auto add = [&](State target) { arcs.push_back({target, accepting}); };
    for_each_state(targets, rest_, add);
    // It is enough to guess about the condition that the run is stuck on.
    if (accepting || awaited == 0 || !conditions_[awaited - 1].is_compassion) return;
    rest_.insert(std::upper_bound(rest_.begin() + 2, rest_.end(), awaited - 1), awaited - 1);
    for_each_state(targets, rest_, add);
  }

  const Copies& copies_;
  Acceptor& inner_;
  unsigned first_;
  unsigned traces_;
  std::vector<Condition> conditions_;
  std::vector<bool> can_leave_;
  Interner<std::uint32_t> states_;
  std::vector<std::uint32_t> key_;
  std::vector<std::uint32_t> rest_;
  std::vector<std::size_t> choice_;
  std::size_t ticks_ = 0;
};

}  // namespace

std::unique_ptr<Acceptor> make_projection(const Copies& copies, Acceptor& inner, unsigned first, unsigned end,
                                          const std::vector<bool>& goes_on) {
  return std::make_unique<Projection>(copies, inner, first, end, goes_on);
}

}  // namespace hypersafe::compose
