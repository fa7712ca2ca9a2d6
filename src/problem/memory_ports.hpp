#pragma once

#include "hypersafe/witness/witness.hpp"
#include "problem/facts.hpp"
#include "problem/task.hpp"

namespace hypersafe {

/// A task whose model has lost its large memories. What they read is an input, and their ports are the model's probes,
/// in the order of `memories`. A solver that gives the reads their meaning answers the task that this comes from.
class MemoriesAsPorts {
 public:
  struct Memory {
    const MemoryArray* source = nullptr;
    MemoryPorts ports;
    /// By trace, the first one whose memory starts with the same contents.
    std::vector<std::size_t> starts_like;
    /// By word and bit: '0', '1', or 'x' for any value. Empty if all are 'x'.
    std::vector<std::string> initial;
  };

  /// Null unless a prefix answers the task, all traces range over one model, and the formula reads a large memory of it
  /// only through the ports or to equate its start.
  static std::unique_ptr<MemoriesAsPorts> of(Exprs& exprs, const Task& source, const Facts& facts);

  const Task& task() const { return task_; }
  const std::vector<Memory>& memories() const { return memories_; }

  /// For any solver: the reads are arbitrary, but memories that start alike and are written alike answer alike. If no
  /// traces answer this task then, none answer its source.
  void leave_reads_open(Exprs& exprs);

  /// Makes traces of this task traces of its source. A word starts with what is first read of it.
  void restore(const Context& context, Witness& witness) const;

 private:
  MemoriesAsPorts(Exprs& exprs, const Task& source, std::span<const MemoryArray* const> arrays);

  void take_out_start_premises(Exprs& exprs);
  void replace_reads(Exprs& exprs);
  void note_initial_words(const Context& context, const Trace& trace, std::size_t index, Witness& restored) const;

  const Model& source_;
  Model model_;
  Problem problem_;
  Task task_;
  std::vector<Memory> memories_;
  /// By variable of the source, the memory that it is a part of.
  std::vector<std::optional<std::size_t>> owners_;
};

}  // namespace hypersafe
