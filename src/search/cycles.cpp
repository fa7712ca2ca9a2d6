#include <algorithm>
#include <stdexcept>

#include "base/collections.hpp"
#include "base/components.hpp"
#include "search/lasso.hpp"

// Finds the accepted components of an expanded graph, and a short lasso into one of them.
namespace hypersafe::search {
namespace {

using Bits = std::vector<Word>;

bool intersects(std::span<const Word> a, std::span<const Word> b) {
  for (std::size_t i = 0; i < a.size(); ++i) {
    if ((a[i] & b[i]) != 0) return true;
  }
  return false;
}

bool any(const Bits& bits) { return intersects(bits, bits); }

/// Nodes that share a number in `region_of_`, and the edges among them that request nothing forbidden.
struct Region {
  std::uint32_t number = 0;
  std::vector<NodeId> nodes;
  Bits forbidden;
  Bits requested;
};

class CycleFinder {
 public:
  CycleFinder(const ExpandedGraph& graph, const Acceptance& acceptance, const Budget& budget)
      : graph_(graph),
        acceptance_(acceptance),
        budget_(budget),
        cells_(graph.nodes.size()),
        components_(graph.nodes.size()) {
    constexpr std::size_t kBytesPerNode = 48;
    constexpr std::size_t kFewNodes = 1 << 14;
    if (graph.nodes.size() > kFewNodes) budget.reserve(graph.nodes.size() * kBytesPerNode);
  }

  std::optional<Lasso> find(std::span<const NodeId> roots) {
    const std::vector<NodeId> reached = judge_all(roots);
    return accepted_.empty() ? std::nullopt : std::optional(shortest(roots, reached));
  }

  std::vector<NodeId> accepted_nodes(std::span<const NodeId> roots) {
    std::vector<NodeId> nodes = judge_all(roots);
    std::erase_if(nodes, [&](NodeId node) { return cells_[node].accepted == 0; });
    return nodes;
  }

 private:
  /// Returns the nodes that it reaches, the nearest first.
  std::vector<NodeId> judge_all(std::span<const NodeId> roots) {
    std::vector<NodeId> reached = breadth_first(roots, [&](const Edge& edge) { return is_open(edge.target); });
    pending_.push_back({++regions_, reached, Bits(acceptance_.words()), {}});
    for (const NodeId node : reached) cells_[node].region = regions_;
    while (!pending_.empty()) {
      const Region region = std::move(pending_.back());
      pending_.pop_back();
      split(region);
    }
    return reached;
  }

  struct Cell {
    std::uint32_t region;
    std::uint32_t accepted;  ///< its index in `accepted_`, plus one
    std::uint32_t walk;
    NodeId parent;
    std::uint32_t parent_marks;
  };

  bool is_open(NodeId node) const { return graph_.nodes[node].is_expanded && !graph_.nodes[node].is_hopeless; }

  bool stays(const Region& region, const Edge& edge) const {
    return cells_[edge.target].region == region.number &&
           !intersects(acceptance_.requested(edge.marks), region.forbidden);
  }

  void tick() {
    if (++ticks_ % 4096 == 0) budget_.check();
  }

  void split(const Region& region) {
    for (const NodeId node : region.nodes) components_.forget(node);
    const auto degree_of = [&](NodeId node) { return graph_.nodes[node].degree; };
    const auto target_of = [&](NodeId node, std::size_t index) {
      tick();
      const Edge& edge = graph_.edges_of(node)[index];
      return stays(region, edge) ? edge.target : ComponentFinder::kNoNode;
    };
    for (const NodeId root : region.nodes)
      components_.walk_from(root, degree_of, target_of, [&](auto members) { judge(members, region.forbidden); });
  }

  void judge(std::span<const NodeId> members, const Bits& forbidden) {
    ++regions_;
    for (const NodeId node : members) cells_[node].region = regions_;
    const std::span<const Edge> first_out = graph_.edges_of(members[0]);
    const auto loops = [&](const Edge& edge) { return edge.target == members[0]; };
    if (members.size() == 1 && std::none_of(first_out.begin(), first_out.end(), loops)) return;

    Region component{regions_, to_vector(members), forbidden, Bits(acceptance_.words())};
    Bits always_missed(acceptance_.words(), ~Word{0});
    bool has_cycle = false;
    for (const NodeId node : members) {
      tick();
      for (const Edge& edge : graph_.edges_of(node)) {
        if (!stays(component, edge)) continue;
        has_cycle = true;
        for (std::size_t i = 0; i < acceptance_.words(); ++i) {
          component.requested[i] |= acceptance_.requested(edge.marks)[i];
          always_missed[i] &= acceptance_.missed(edge.marks)[i];
        }
      }
    }
    if (!has_cycle) return;
    if (!intersects(component.requested, always_missed)) {
      for (const NodeId node : members) cells_[node].accepted = static_cast<std::uint32_t>(accepted_.size() + 1);
      accepted_.push_back(std::move(component));
      return;
    }
    // A smaller cycle may still do, if it never makes the requests that cannot be met here.
    for (std::size_t i = 0; i < acceptance_.words(); ++i)
      component.forbidden[i] |= component.requested[i] & always_missed[i];
    pending_.push_back(std::move(component));
  }

  /// The nodes in breadth-first order, each with its parent. It stops at an edge that `is_last` accepts.
  template <class Follows, class IsLast = bool (*)(NodeId, const Edge&)>
  std::vector<NodeId> breadth_first(
      std::span<const NodeId> roots, Follows follows, IsLast is_last = [](NodeId, const Edge&) { return false; }) {
    ++walk_;
    std::vector<NodeId> order;
    const auto reach = [&](NodeId node, NodeId parent, std::uint32_t marks) {
      if (std::exchange(cells_[node].walk, walk_) == walk_) return;
      cells_[node].parent = parent;
      cells_[node].parent_marks = marks;
      order.push_back(node);
    };
    for (const NodeId root : roots) {
      if (is_open(root)) reach(root, root, 0);
    }
    for (std::size_t i = 0; i < order.size(); ++i) {
      tick();
      for (const Edge& edge : graph_.edges_of(order[i])) {
        if (!follows(edge)) continue;
        if (is_last(order[i], edge)) return order;
        reach(edge.target, order[i], edge.marks);
      }
    }
    return order;
  }

  /// The path of the last walk.
  Lasso path_to(NodeId node) const {
    Lasso path;
    for (; cells_[node].parent != node; node = cells_[node].parent)
      path.edges.push_back({node, cells_[node].parent_marks});
    std::reverse(path.edges.begin(), path.edges.end());
    path.start = node;
    return path;
  }

  /// Goes greedily to the nearest edge that meets an open request, and at last back.
  std::vector<Edge> cycle_through(NodeId start) {
    const Region& region = accepted_[cells_[start].accepted - 1];
    std::vector<Edge> cycle;
    Bits requested(acceptance_.words());
    Bits unmet(acceptance_.words(), ~Word{0});
    Bits open(acceptance_.words());
    for (NodeId at = start; cycle.empty() || at != start || any(open); at = cycle.back().target) {
      const auto is_useful = [&](const Edge& edge) {
        for (std::size_t i = 0; i < open.size(); ++i) {
          if ((open[i] & ~acceptance_.missed(edge.marks)[i]) != 0) return true;
        }
        return !any(open) && edge.target == start;
      };
      const std::size_t known = cycle.size();
      breadth_first(
          std::array{at}, [&](const Edge& edge) { return stays(region, edge); },
          [&](NodeId source, const Edge& edge) {
            if (!is_useful(edge)) return false;
            append(cycle, path_to(source).edges);
            cycle.push_back(edge);
            return true;
          });
      if (cycle.size() == known) throw std::logic_error("an accepted component has no accepted cycle");
      for (const Edge& edge : std::span(cycle).subspan(known)) {
        for (std::size_t i = 0; i < open.size(); ++i) {
          requested[i] |= acceptance_.requested(edge.marks)[i];
          unmet[i] &= acceptance_.missed(edge.marks)[i];
          open[i] = requested[i] & unmet[i];
        }
      }
    }
    return cycle;
  }

  Lasso shortest(std::span<const NodeId> roots, const std::vector<NodeId>& by_distance) {
    constexpr std::size_t kMostEntries = 32;
    constexpr std::size_t kEdgeVisits = 1 << 20;
    const std::size_t entries = std::clamp<std::size_t>(kEdgeVisits / (graph_.edges.size() + 1), 1, kMostEntries);
    breadth_first(roots, [&](const Edge& edge) { return is_open(edge.target); });
    std::vector<std::pair<NodeId, Lasso>> stems;
    for (const NodeId node : by_distance) {
      if (cells_[node].accepted != 0 && stems.size() < entries) stems.emplace_back(node, path_to(node));
    }
    std::optional<Lasso> best;
    for (auto& [entry, lasso] : stems) {
      lasso.loop = lasso.edges.size();
      if (best && lasso.loop + 1 >= best->edges.size()) break;
      append(lasso.edges, cycle_through(entry));
      if (!best || lasso.edges.size() < best->edges.size()) best = std::move(lasso);
    }
    return *best;
  }

  const ExpandedGraph& graph_;
  const Acceptance& acceptance_;
  const Budget& budget_;
  PageVector<Cell> cells_;
  ComponentFinder components_;
  std::vector<Region> pending_;
  std::vector<Region> accepted_;
  std::uint32_t regions_ = 0;
  std::uint32_t walk_ = 0;
  std::size_t ticks_ = 0;
};

}  // namespace

std::optional<Lasso> accepted_lasso(const ExpandedGraph& graph, const Acceptance& acceptance,
                                    std::span<const NodeId> roots, const Budget& budget) {
  return CycleFinder(graph, acceptance, budget).find(roots);
}

std::vector<NodeId> nodes_on_accepted_cycles(const ExpandedGraph& graph, const Acceptance& acceptance,
                                             std::span<const NodeId> roots, const Budget& budget) {
  return CycleFinder(graph, acceptance, budget).accepted_nodes(roots);
}

}  // namespace hypersafe::search
