#pragma once

#include "compose/conditions.hpp"
#include "compose/prefix_system.hpp"
#include "compose/symmetry.hpp"

namespace hypersafe::compose {

/// The synchronous product of the first copies with a monitor. A key holds a state id per copy, the last copy lowest,
/// and then the monitor's state; each field is only as wide as the graphs so far need.
class TupleSystem : public PrefixSystem, public search::CycleSource {
 public:
  /// For lassos, moves keep their marks.
  enum class Aim { Prefixes, Lassos };

  const search::KeyLayout& layout() const final { return layout_; }
  void transfer(Archive& archive) final;
  std::size_t initial_parts() const final;
  void expand(std::span<const Word> keys, search::Sink& sink, unsigned worker) final;
  void predecessors(std::span<const Word> keys, const Word* target, std::vector<Word>& found, unsigned worker) final;
  void predecessors_along(std::span<const Word> keys, const search::EdgeFilter& filter, const Word* target,
                          std::vector<Word>& found, unsigned worker) final;
  bool precedes(const Word* a, const Word* b) const final;

  Tuple tuple_of(const search::Key& key) final { return decode(key.data()); }
  Path path_through(const std::vector<search::Key>& keys) final;
  /// The stem ends where the cycle starts.
  Path lasso_through(const std::vector<search::Key>& stem, const search::Cycle& cycle);
  bool found_copies_clean() const final;
  bool met_dead_end() const final { return copies_.has_seen(explore::Status::DeadEnd); }

  virtual std::vector<State> initial_monitor_states() const = 0;
  /// The monitor has met a fault in a trace of its own, so its moves mean nothing any more.
  virtual bool has_met_inner_fault() const = 0;
  /// The transitions that were left out because their half step was known.
  virtual double spared_stepwise() const = 0;

  const Copies& copies() const { return copies_; }
  std::size_t traces() const { return traces_; }
  Aim aim() const { return aim_; }
  const Symmetry& symmetry() const { return symmetry_; }
  const Conditions& conditions() const { return conditions_; }
  const search::KeyLayout::Field& id_field(std::size_t trace) const { return layout_[traces_ - 1 - trace]; }
  const search::KeyLayout::Field& state_field() const { return layout_[traces_]; }

 protected:
  TupleSystem(Copies& copies, std::size_t traces, std::size_t monitor_conditions, Aim aim);

  /// The result is valid until the worker's next call.
  virtual const JointMoves& joint_moves(const Tuple& tuple, unsigned worker) = 0;
  /// A total order that does not depend on scheduling.
  virtual bool precedes_in_monitor(State a, State b) const = 0;

  Tuple decode(const Word* key) const;
  void expand_graphs(const search::Level& level);
  /// True if the layout has changed.
  bool fit_layout(unsigned monitor_bits);

 private:
  unsigned bits_of_id(std::size_t trace) const;
  /// Extends `path` from `from` by a step to some permutation of `to`. False if there is none.
  bool step_to(const Tuple& from, const Tuple& to, const search::EdgeFilter& filter, unsigned worker, Path* path);
  void extend(Path& path, const search::Key& from, const search::Key& to, const search::EdgeFilter& filter);

  Copies& copies_;
  std::size_t traces_;
  Aim aim_;
  Symmetry symmetry_;
  Conditions conditions_;
  search::KeyLayout layout_;
};

}  // namespace hypersafe::compose
