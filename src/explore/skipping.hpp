#pragma once

#include <deque>

#include "base/budget.hpp"
#include "explore/graph.hpp"

namespace hypersafe::explore {

/// A graph whose edges are observed or silent. The masks have a bit for each fairness condition.
struct ObservedGraph {
  struct Edge {
    std::uint32_t target;
    LabelId label;
    bool is_observed;
    /// Only those of compassion; justice is always requested.
    std::uint64_t requests;
    std::uint64_t grants;
  };

  /// By node.
  std::vector<std::vector<Edge>> edges;
};

/// Any number of silent edges and then one that is read, with the requests and grants on the whole way.
struct Hop {
  std::uint32_t target;
  LabelId label;
  std::uint64_t requests;
  std::uint64_t grants;

  auto operator<=>(const Hop&) const = default;
};

/// The hops from each node to its next observations.
///
/// They are worked out once for each strongly connected component of the silent edges, from the last to the first. A
/// node with a single way on shares the list of the next, so a chain of silent steps costs no more than its length.
/// Within a component a run can collect every grant. Requests cannot be treated so, since a fair run may have to avoid
/// them; so this is done once for each set of requests that the silent edges may make.
class SilentClosure {
 public:
  /// Throws Stopped.
  SilentClosure(const ObservedGraph& graph, const Budget& budget);

  /// No hop is listed if another to the same end has more grants and fewer requests.
  std::vector<Hop> hops_from(std::uint32_t node) const;
  /// Whether an endless path of silent edges starts there.
  bool can_stay_silent(std::uint32_t node) const { return can_stay_silent_[node]; }
  /// A shortest way for a hop. Without `is_fair`, its requests and grants are of no concern.
  std::vector<ObservedGraph::Edge> edges_of(std::uint32_t from, const Hop& hop, bool is_fair) const;

 private:
  void close(std::uint64_t allowed_requests);
  void add_component(std::span<const std::uint32_t> members, std::uint64_t allowed_requests);

  const ObservedGraph& graph_;
  const Budget& budget_;
  std::vector<bool> can_stay_silent_;
  std::deque<std::vector<Hop>> lists_;
  /// By set of allowed requests and by node, the number of its list.
  std::vector<std::vector<std::uint32_t>> list_of_;
};

}  // namespace hypersafe::explore
