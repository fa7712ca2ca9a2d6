#pragma once

#include <atomic>

#include "compose/alphabet.hpp"
#include "compose/prefix_system.hpp"

namespace hypersafe::compose {

/// One copy, searched on its packed states: nothing would reuse its successors, so no graph is kept.
/// A key is the words of the state and then the monitor's state.
class PackedSystem final : public PrefixSystem {
 public:
  /// The copy with a monitor.
  PackedSystem(Copies& copies, spec::Automaton& automaton);
  /// A slice alone. Only this form flags dead ends.
  PackedSystem(const SearchContext& search_context, const Slice& slice);
  ~PackedSystem() override;

  const search::KeyLayout& layout() const override { return layout_; }
  void transfer(Archive& archive) override;
  std::size_t initial_parts() const override { return 1; }
  void initial(std::size_t part, search::Sink& sink, unsigned worker) override;
  void expand(std::span<const Word> keys, search::Sink& sink, unsigned worker) override;
  void predecessors(std::span<const Word> keys, const Word* target, std::vector<Word>& found, unsigned worker) override;
  bool precedes(const Word* a, const Word* b) const override;

  Tuple tuple_of(const search::Key& key) override;
  Path path_through(const std::vector<search::Key>& keys) override;
  bool found_copies_clean() const override { return !lost_step_ && !met_dead_end_; }
  bool met_dead_end() const override { return met_dead_end_; }
  bool has_faulty_start() const override { return has_faulty_start_; }

  const explore::Stepper& stepper() const { return stepper_; }
  std::vector<Word> state_of(const Word* key) const;

 private:
  class Worker;

  PackedSystem(const SearchContext& search_context, const Slice& slice, Copies* copies, spec::Automaton* automaton);
  void grow(const search::Level& level) override;
  void lay_out(Word last_state);
  Worker& worker_at(unsigned index);
  const search::KeyLayout::Field& state_field() const { return layout_[layout_.size() - 1]; }

  const Budget& budget_;
  Copies* copies_;
  spec::Automaton* automaton_;
  explore::Packing letter_;  ///< a value and a fault per atom
  explore::Stepper stepper_;
  search::KeyLayout layout_;
  std::vector<std::unique_ptr<Worker>> workers_;
  bool has_faulty_start_ = false;
  std::atomic<bool> lost_step_ = false;
  std::atomic<bool> met_dead_end_ = false;
};

}  // namespace hypersafe::compose
