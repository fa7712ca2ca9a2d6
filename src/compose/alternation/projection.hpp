#pragma once

#include "compose/alternation/acceptor.hpp"

namespace hypersafe::compose {

/// Accepts where some fair traces of a block of quantifiers make an inner automaton accept. It guesses their steps
/// alongside a run of that automaton.
///
/// A state is an id per trace, the inner state, the condition that it waits for next (the inner automaton's first, then
/// each fairness condition), and the compassion conditions whose requests it has guessed will not come again. States
/// that differ only in the low bits of the last id form a block with consecutive numbers, so that a set of them is a
/// word.
class Projection final : public Acceptor {
 public:
  static constexpr State kBlockStates = 32;

  /// The traces are `first..end`. `goes_on` marks those of which every path does.
  Projection(const Copies& copies, Acceptor& inner, unsigned first, unsigned end, const std::vector<bool>& goes_on,
             bool is_fair);

  Strength strength() const override { return conditions_.empty() ? inner_.strength() : Strength::General; }
  std::vector<State> initial() override;
  /// Within a block, only the last state may accept all.
  Outlook outlook(State state) const override;
  Word fingerprint(State state) const override;
  void prepare() override;
  void tidy() override;

  /// Appends the arcs of some states of a block, in any order and with repeats, and does not remember them.
  void step_block(std::uint32_t block, std::uint32_t members, Labels outer, unsigned worker, std::vector<Arc>& arcs);
  /// The states stepped and the arcs found so far. No step may run meanwhile.
  std::size_t work() const;

 private:
  /// In place of an id: the trace no longer matters, and any state of it can go on.
  static constexpr StateId kLeft = UINT32_MAX;

  struct Condition {
    unsigned trace;
    std::size_t column;
    bool is_compassion;
  };
  /// A stem is all of a state but its last id: the inner state, the awaited condition, the other ids, and the silenced
  /// conditions.
  struct Block {
    std::uint32_t stem;
    StateId first_id;
    Outlook outlook;
  };
  static constexpr std::size_t kIdsInStem = 2;
  struct Demand {
    unsigned column;
    Value value;
  };
  struct alignas(64) Scratch {
    std::vector<Demand> demands;
    std::vector<StateId> ids;
    std::vector<LabelId> labels;
    std::vector<std::uint32_t> groups;
    std::vector<Arc> inner_arcs;
    std::vector<std::vector<StateId>> targets;
    std::vector<std::uint32_t> choice;
    std::vector<std::uint32_t> stem;
    /// By trace, states that were reached before the graph had expanded them.
    std::vector<std::vector<StateId>> wanted;
    std::size_t work = 0;
    std::size_t ticks = 0;
  };

  void compute(State state, Labels outer, unsigned worker, std::vector<Arc>& arcs) override;
  const Graph& graph(std::size_t trace) const { return copies_.graph(first_ + trace); }
  void tick(Scratch& scratch) const;
  std::uint32_t count_groups(std::size_t trace, StateId id, unsigned worker) const;
  void add_arcs(std::span<const std::uint32_t> stem, Arc inner, Scratch& scratch, std::vector<Arc>& arcs);
  void demand_of_last(State inner, Scratch& scratch) const;
  void add_targets(bool accepting, Scratch& scratch, std::vector<Arc>& arcs);
  State state_of(std::uint32_t stem, StateId last);

  const Copies& copies_;
  Acceptor& inner_;
  unsigned first_;
  unsigned traces_;
  std::vector<Condition> conditions_;
  std::vector<bool> can_leave_;
  SharedInterner stems_;
  SharedMap block_numbers_;
  SharedList<Block> blocks_;
  std::vector<Scratch> scratches_;
};

}  // namespace hypersafe::compose
