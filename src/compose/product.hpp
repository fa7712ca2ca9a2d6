#pragma once

#include "compose/monitor.hpp"
#include "compose/prefix_system.hpp"
#include "compose/symmetry.hpp"

namespace hypersafe::compose {

class Expander;

/// The synchronous product of two or more copies with a monitor. A key holds a state id per copy, the last copy
/// lowest, and then the monitor's state; each field is only as wide as the graphs so far need.
class Product final : public PrefixSystem {
 public:
  Product(Copies& copies, const Monitor& monitor, bool counts_orbits);
  ~Product() override;

  const Layout& layout() const override { return layout_; }
  void restart() override;
  void transfer(Archive& archive) override;
  void prepare(const search::Level& level) override;
  std::size_t initial_parts() const override;
  void initial(std::size_t part, search::Sink& sink, unsigned worker) override;
  void expand(std::span<const Word> keys, search::Sink& sink, unsigned worker) override;
  void predecessors(std::span<const Word> keys, const Word* target, std::vector<Word>& found, unsigned worker) override;
  bool precedes(const Word* a, const Word* b) const override;

  Tuple tuple_of(const search::Key& key) override { return decode(key.data()); }
  Path path_through(const std::vector<search::Key>& keys) override;
  std::vector<Saving> savings(const search::Bfs& search) const override;
  bool found_copies_clean() const override;
  bool met_dead_end() const override { return copies_.has_seen(explore::Status::DeadEnd); }

 private:
  friend class Expander;

  const Layout::Field& id_field(std::size_t trace) const { return layout_[copies_.size() - 1 - trace]; }
  const Layout::Field& state_field() const { return layout_[copies_.size()]; }
  Tuple decode(const Word* key) const;
  void expand_graphs(const search::Level& level);
  void fit_layout();
  void pack_observations();
  Expander& expander(unsigned worker);
  /// Extends `path` from `from` by a step to some permutation of `to`. False if there is none.
  bool step_to(const Tuple& from, const Tuple& to, unsigned worker, Path* path);

  Copies& copies_;
  const Monitor& monitor_;
  Symmetry symmetry_;
  bool counts_orbits_;
  Layout layout_;
  std::vector<std::unique_ptr<Expander>> expanders_;
  /// Where all that the spec sees of a tuple takes few bits: the bits of each state, in their place among those, by
  /// trace.
  std::vector<PageVector<std::uint16_t>> observations_;
  unsigned observation_bits_ = 0;
  /// On dense levels, a bit for each unsorted tuple that row steps have offered.
  PageVector<Word> offered_;
  bool steps_rows_ = false;
};

}  // namespace hypersafe::compose
