#pragma once

#include "explore/explorer.hpp"
#include "explore/skipping.hpp"
#include "transform/rewritten.hpp"

namespace hypersafe::transform {

/// A model whose traces are those of another, cut down to the steps at which they are read.
///
/// Its state is a node of the source's graph, and its input picks a hop from there. A run may also fall silent, at the
/// start or after an observation: it then takes only silent edges, and each is a hop. Nodes from which no endless run
/// leads on are left out, so this model has no dead end.
class CutModel {
 public:
  /// `leaves` are those that the formula reads, on trace 0. Throws Error or Stopped.
  CutModel(const TotalModel& source, const Reading& reading, std::vector<ExprId> leaves, const Task& task,
           Workspace& workspace);

  /// Of the source. If it faults, nothing else here is of use.
  bool faults() const { return faults_; }
  bool has_dead_end() const { return explorer_.has_seen(explore::Status::DeadEnd); }
  std::size_t source_states() const { return explorer_.graph().size(); }

  const Model& model() const { return model_; }
  /// What a leaf of the source is in this model.
  ExprId value_of(ExprId leaf) const { return values_.at(leaf); }

  /// The run of the source behind a trace of this model. Without a loop, it goes on in any way.
  FullRun run_of(const Trace& trace, std::optional<std::size_t> loop) const;

 private:
  /// Twice a node, plus 1 once the run has fallen silent.
  using Place = std::uint32_t;

  void find_nodes(const Reading& reading);
  void find_hops();
  void drop_dead_places();
  void build_model();
  ExprId column(std::vector<Value> by_hop, ExprId hop) const;
  Value label_value(explore::LabelId label, ExprId leaf) const;

  Workspace& workspace_;
  Exprs& exprs_;
  const TotalModel& source_;
  std::size_t conditions_;
  std::vector<ExprId> formula_leaves_;
  /// Those of the formula and of the condition, in rising order.
  std::vector<ExprId> leaves_;
  bool stutters_;
  Slice slice_;
  explore::Explorer explorer_;
  bool faults_ = false;

  /// A node is a state, and the values in the step before that the condition reads. The initial ones come first.
  std::vector<explore::StateId> state_of_;
  explore::ObservedGraph graph_;
  std::optional<explore::SilentClosure> closure_;

  /// By this model's state. The targets of the hops are such states too.
  std::vector<Place> places_;
  std::vector<std::vector<explore::Hop>> hops_;
  std::size_t initial_places_ = 0;
  Model model_;
  std::unordered_map<ExprId, ExprId> values_;
};

}  // namespace hypersafe::transform
