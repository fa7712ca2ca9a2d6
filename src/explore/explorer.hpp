#pragma once

#include "base/workers.hpp"
#include "explore/state_index.hpp"
#include "explore/stepper.hpp"
#include "system/archive.hpp"

namespace hypersafe::explore {

/// What is recorded about a copy. The expressions are free of faults.
struct Observed {
  std::vector<ExprId> on_states;  ///< these read stored variables only
  std::vector<ExprId> on_edges;
  /// If set, inputs that would only repeat a step are left out.
  std::optional<Agreed> agreed;
};

/// Builds the Graph of a slice on demand, evaluating the model once per state. States are expanded in parallel, in
/// chunks of a fixed size that are merged in order, so their ids do not depend on scheduling.
class Explorer {
 public:
  Explorer(Exprs& exprs, const Slice& slice, const Observed& observed, bool stutter, Workers& workers,
           const Budget& budget);
  ~Explorer();

  const Graph& graph() const { return graph_; }
  /// It also counts those that the graph does not have yet, and still counts after `release` has taken the index.
  std::size_t states() const { return std::max(index_.size(), expanded_); }
  const Stepper& stepper() const { return stepper_; }
  const Packing& label() const { return label_; }
  const Word* packed_state(StateId id) const { return index_[id]; }
  std::span<const Word> packed_label(LabelId id) const { return labels_[id]; }

  /// Fills `graph().initial`. False if an initial state faults.
  bool start();
  StateId intern(const Word* state);
  /// `ids` are distinct and not yet expanded.
  void expand(std::span<const StateId> ids);
  /// Expands one state, together with a few others that cost nothing extra.
  void ensure_expanded(StateId id);
  /// Expands the states that have ids now, if that is likely to take no more than this much work.
  bool try_to_expand_all(std::uint64_t most_work);
  /// Expands states in the order of their ids until `work()` reaches `limit`.
  void run_ahead(std::uint64_t limit);

  void transfer(Archive& archive);

  /// A complete graph, without what is observed of its states.
  struct Findings {
    StateIndex index;
    Interner<Word> labels;
    Graph graph;
    std::array<bool, 3> seen;
    std::uint64_t work;
  };
  /// The explorer is of no use afterwards.
  Findings release();
  /// In place of `start`. They must come from the same slice, with the same observations of edges.
  void adopt(Findings findings);

  /// All states below this one are expanded.
  StateId first_unexpanded() const { return first_unexpanded_; }
  /// Every reachable state is expanded.
  bool is_complete() const { return is_started_ && expanded_ == graph_.size(); }
  bool has_seen(Status status) const { return seen_[static_cast<std::size_t>(status)]; }
  /// Grows with the steps generated, weighted by the size of the model.
  std::uint64_t work() const { return work_; }

 private:
  struct Chunk;
  class ChunkBuilder;

  void merge(std::span<const StateId> ids, Chunk& chunk);
  void copy_in(std::span<const StateId> ids, const Chunk& chunk);
  void observe_new_states();
  void observe_states_from(std::size_t first);
  std::vector<StateId> next_unexpanded(std::size_t most) const;
  ChunkBuilder& builder(unsigned worker);

  Workers& workers_;
  const Budget& budget_;
  Packing label_;
  Stepper stepper_;
  Packing observed_;
  CaseGenerator observer_;
  StateIndex index_;
  Interner<Word> labels_;
  Graph graph_;
  std::vector<std::unique_ptr<ChunkBuilder>> builders_;
  std::vector<Chunk> chunks_;
  bool is_started_ = false;
  std::array<bool, 3> seen_{};
  std::size_t expanded_ = 0;
  StateId first_unexpanded_ = 0;
  std::uint64_t work_ = 0;
};

}  // namespace hypersafe::explore
