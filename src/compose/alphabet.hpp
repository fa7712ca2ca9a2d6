#pragma once

#include "compose/copies.hpp"
#include "spec/automaton.hpp"

namespace hypersafe::compose {

/// Evaluates the atoms on tuples, in two stages. The first reduces a tuple of states to a summary: the values of the
/// largest parts of the atoms that read no edge. The second gives the letter from a summary and a tuple of labels.
class Alphabet {
 public:
  explicit Alphabet(const Copies& copies) : Alphabet(copies, copies.atoms(), copies.size()) {}
  /// These atoms read only the first `traces`, and a tuple has no others.
  Alphabet(const Copies& copies, std::span<const Total> atoms, std::size_t traces);

  const Layout& summary_layout() const { return summary_.layout; }

  /// One thread's working memory.
  class Reader {
   public:
    explicit Reader(const Alphabet& alphabet);

    std::size_t most_state_rows() const { return on_states_.capacity(); }
    /// The states of trace t are at `ids + t * Machine::kMostRows`; the summaries come in columns likewise.
    void summarize(const StateId* ids, std::size_t rows, Word* summaries);
    /// `labels` has a tuple per row. Appends a letter per row.
    void spell(const Word* summary, std::span<const LabelId> labels, std::vector<spec::Truth>& letters);

   private:
    const Alphabet& alphabet_;
    explore::Machine on_states_;
    explore::Machine on_edges_;
  };

 private:
  struct Input {
    explore::Slot slot;
    Cut cut;
  };

  const Copies& copies_;
  std::size_t traces_;
  explore::Packing summary_;
  explore::Program on_states_;
  explore::Program on_edges_;
  std::vector<Input> state_inputs_;
  std::vector<Input> edge_inputs_;
  std::vector<explore::Slot> summary_outputs_;
  std::vector<explore::Slot> summary_inputs_;
  std::vector<explore::Slot> atom_outputs_;  ///< a value and a fault per atom
};

/// One thread's memory of an automaton's steps.
class StepCache {
 public:
  explicit StepCache(spec::Automaton& automaton) : automaton_(automaton) {}

  /// The result stays valid.
  const spec::Automaton::Step& step(spec::Automaton::State state, spec::Letter letter);

 private:
  spec::Automaton& automaton_;
  Interner<std::uint32_t> keys_;
  std::deque<spec::Automaton::Step> steps_;
  std::vector<std::uint32_t> key_;
};

}  // namespace hypersafe::compose
