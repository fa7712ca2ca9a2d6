#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

namespace hypersafe {

/// Finds the strongly connected components of a graph by Tarjan's algorithm, without recursion.
class ComponentFinder {
 public:
  using Node = std::uint32_t;
  static constexpr Node kNoNode = UINT32_MAX;

  explicit ComponentFinder(std::size_t nodes) : lowest_(nodes, kUnseen) {}

  /// Lets later walks enter the node again.
  void forget(Node node) { lowest_[node] = kUnseen; }

  /// Calls `on_component(members)` for each new component that `root` leads to, after those that it leads to in turn.
  /// `target_of(node, i)` gives the end of the i-th of `degree_of(node)` edges, or kNoNode to pass that edge over.
  template <class DegreeOf, class TargetOf, class OnComponent>
  void walk_from(Node root, DegreeOf degree_of, TargetOf target_of, OnComponent on_component) {
    if (lowest_[root] == kUnseen) enter(root);
    while (!path_.empty()) {
      Visit& visit = path_.back();
      if (visit.next_edge < degree_of(visit.node)) {
        const Node target = target_of(visit.node, visit.next_edge++);
        if (target != kNoNode) lowest_[target] == kUnseen ? enter(target) : lower(visit.node, target);
        continue;
      }
      const Visit ended = visit;
      path_.pop_back();
      if (lowest_[ended.node] != ended.place) {
        lower(path_.back().node, ended.node);
        continue;
      }
      const std::span<const Node> members = std::span(open_).subspan(ended.place - 1);
      for (const Node member : members) lowest_[member] = kDone;
      on_component(members);
      open_.resize(ended.place - 1);
    }
  }

 private:
  static constexpr std::uint32_t kUnseen = 0;
  static constexpr std::uint32_t kDone = UINT32_MAX;

  struct Visit {
    Node node;
    /// The node's place in `open_`, from 1.
    std::uint32_t place;
    std::uint32_t next_edge;
  };

  void enter(Node node) {
    open_.push_back(node);
    lowest_[node] = static_cast<std::uint32_t>(open_.size());
    path_.push_back({node, lowest_[node], 0});
  }
  void lower(Node node, Node target) { lowest_[node] = std::min(lowest_[node], lowest_[target]); }

  /// For an open node, the lowest place of an open node that it is known to reach.
  std::vector<std::uint32_t> lowest_;
  std::vector<Node> open_;
  std::vector<Visit> path_;
};

}  // namespace hypersafe
