#pragma once

#include "compose/prefix_system.hpp"
#include "search/lasso.hpp"

namespace hypersafe::compose {

/// The product of some copies with a monitor, as a graph in which to find fair, accepted lassos.
class FairProduct {
 public:
  /// What it means to reach a state of a model that faults.
  enum class OnFault { Stop, Accept };

  FairProduct(const Copies& copies, Mover& mover, OnFault on_fault, search::LassoSearch::Pause pause = {});

  search::NodeId node(std::span<const StateId> ids, State state);
  Tuple tuple(search::NodeId node) const;
  State state_of(search::NodeId node) const { return nodes_[node].back(); }
  std::size_t nodes() const { return nodes_.size(); }
  std::vector<search::NodeId> initial_nodes(State state);

  /// Calls `visit(groups, targets, move)` for each step of the tuple, and returns its fan.
  template <class Visit>
  const Fan& for_each_step(const Tuple& from, Visit visit) {
    for (std::size_t trace = 0; trace < from.ids.size(); ++trace) copies_.ensure_expanded(trace, from.ids[trace]);
    const Fan& fan = mover_.fan(from.ids, from.state);
    for (const Fan::Move& move : fan.moves) {
      load_targets(copies_, from.ids, fan.groups_of(move), join_);
      join_.run(copies_, joins_states_ ? mover_.state_equalities(move.target) : std::span<const Equality>(), [&] {
        if (++steps_ % 4096 == 0) copies_.workshop().budget.check();
        visit(fan.groups_of(move), std::span<const StateId>(join_.chosen), move);
      });
    }
    return fan;
  }

  /// A path from one of the roots that ends in a loop or in a fault, and its first monitor state.
  std::optional<std::pair<Path, State>> find(std::span<const search::NodeId> roots,
                                             std::optional<std::size_t> depth = {});

  /// The first node that has the same steps as this one, where finding it costs much less than listing them.
  search::NodeId first_alike(search::NodeId from, const Tuple& source);

  /// Extends `path`, which ends in `from`, by a step to `to`.
  void extend(Path& path, const Tuple& from, const Tuple& to, std::optional<std::uint32_t> marks = {});

  const search::LassoSearch& search() const { return search_; }

 private:
  void expand(search::NodeId from, std::vector<search::Edge>& edges);
  std::uint32_t marks_of(const Tuple& from, const std::uint32_t* groups, const Fan::Move& move);

  const Copies& copies_;
  Mover& mover_;
  OnFault on_fault_;
  /// False where a tuple that a join leaves out could be accepted, as a fault.
  bool joins_states_ = true;
  Join join_;
  search::Acceptance acceptance_;
  search::LassoSearch search_;
  Interner<std::uint32_t> nodes_;
  std::vector<std::uint32_t> key_;
  std::vector<Word> marks_;
  std::size_t steps_ = 0;
  Interner<std::uint32_t> signatures_;
  std::vector<search::NodeId> first_with_signature_;
  /// Marks an edge that is no step, and leads to a node with the same steps.
  std::uint32_t handover_;
  bool counts_depth_ = false;
};

}  // namespace hypersafe::compose
