#pragma once

#include "compose/conditions.hpp"
#include "compose/prefix_system.hpp"
#include "search/lasso.hpp"

namespace hypersafe::compose {

/// The product of some copies with a monitor, as a graph in which to find fair, accepted lassos.
class FairProduct {
 public:
  /// What ends a path as well as a loop does.
  enum class Purpose {
    Lasso,         ///< an atom that faults and matters
    Continuation,  ///< a state of a model that faults
  };

  FairProduct(const Copies& copies, MonitorStepper& stepper, Purpose purpose, search::LassoSearch::GoesOn goes_on = {});

  search::NodeId node(std::span<const StateId> ids, State state);
  Tuple tuple(search::NodeId node) const;
  /// Stops at `most`.
  std::vector<search::NodeId> initial_nodes(State state, std::size_t most);

  /// Calls `visit(groups, targets, move)` for each step of the tuple, and returns its joint moves.
  template <class Visit>
  const JointMoves& for_each_step(const Tuple& from, Visit visit) {
    for (std::size_t trace = 0; trace < from.ids.size(); ++trace) copies_.ensure_expanded(trace, from.ids[trace]);
    const JointMoves& joint = stepper_.joint_moves(from.ids, from.state);
    for (const JointMoves::Move& move : joint.moves) {
      load_targets(copies_, from.ids, joint.groups_of(move), join_);
      join_.run(copies_, joins_states_ ? stepper_.state_equalities(move.target) : std::span<const Equality>(), [&] {
        if (++steps_ % 4096 == 0) copies_.search_context().budget.check();
        visit(joint.groups_of(move), std::span<const StateId>(join_.chosen), move);
      });
    }
    return joint;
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
  bool ends_in_fault(const JointMoves& joint) const {
    return purpose_ == Purpose::Continuation ? joint.model_faults : !joint.faulting_groups.empty();
  }
  void expand(search::NodeId from, std::vector<search::Edge>& edges);
  std::uint32_t marks_of(const Tuple& from, const std::uint32_t* groups, const JointMoves::Move& move);

  const Copies& copies_;
  MonitorStepper& stepper_;
  Purpose purpose_;
  /// False where a tuple that a join leaves out could be accepted, as a fault.
  bool joins_states_ = true;
  Join join_;
  Conditions conditions_;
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
