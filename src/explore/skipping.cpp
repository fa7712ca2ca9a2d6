#include "explore/skipping.hpp"

#include <set>
#include <stdexcept>

#include "base/collections.hpp"
#include "base/components.hpp"

namespace hypersafe::explore {
namespace {

using Edge = ObservedGraph::Edge;

constexpr std::uint32_t kOpenList = UINT32_MAX;

bool is_within(std::uint64_t part, std::uint64_t whole) { return (part & ~whole) == 0; }
bool can_skip(const Edge& edge, std::uint64_t allowed_requests) {
  return !edge.is_observed && is_within(edge.requests, allowed_requests);
}

void keep_best(std::vector<Hop>& hops) {
  sort_unique(hops);
  std::vector<Hop> best;
  for (auto group = hops.begin(); group != hops.end();) {
    const auto end = std::find_if(
        group, hops.end(), [&](const Hop& hop) { return hop.target != group->target || hop.label != group->label; });
    std::copy_if(group, end, std::back_inserter(best), [&](const Hop& hop) {
      return std::none_of(group, end, [&](const Hop& other) {
        return other != hop && is_within(other.requests, hop.requests) && is_within(hop.grants, other.grants);
      });
    });
    group = end;
  }
  hops = std::move(best);
}

}  // namespace

SilentClosure::SilentClosure(const ObservedGraph& graph, const Budget& budget)
    : graph_(graph), budget_(budget), can_stay_silent_(graph.edges.size()) {
  std::uint64_t silent_requests = 0;
  for (const std::vector<Edge>& edges : graph.edges) {
    for (const Edge& edge : edges) silent_requests |= edge.is_observed ? 0 : edge.requests;
  }
  for (std::uint64_t allowed = silent_requests;; allowed = (allowed - 1) & silent_requests) {
    close(allowed);
    if (allowed == 0) break;
  }
}

void SilentClosure::close(std::uint64_t allowed_requests) {
  const std::size_t nodes = graph_.edges.size();
  list_of_.emplace_back(nodes, kOpenList);
  const auto degree_of = [&](std::uint32_t node) { return graph_.edges[node].size(); };
  const auto target_of = [&](std::uint32_t node, std::size_t index) {
    const Edge& edge = graph_.edges[node][index];
    return can_skip(edge, allowed_requests) ? edge.target : ComponentFinder::kNoNode;
  };
  ComponentFinder components(nodes);
  for (std::uint32_t root = 0; root < nodes; ++root)
    components.walk_from(root, degree_of, target_of, [&](auto members) { add_component(members, allowed_requests); });
}

void SilentClosure::add_component(std::span<const std::uint32_t> members, std::uint64_t allowed_requests) {
  budget_.check();
  std::vector<std::uint32_t>& list_of = list_of_.back();
  std::vector<Hop> hops;
  std::uint64_t inner_grants = 0;
  bool is_endless = false;
  // Later lists, with the grants on the way there.
  std::vector<std::pair<std::uint32_t, std::uint64_t>> exits;
  for (const std::uint32_t node : members) {
    for (const Edge& edge : graph_.edges[node]) {
      if (edge.is_observed) hops.push_back({edge.target, edge.label, edge.requests | allowed_requests, edge.grants});
      if (!can_skip(edge, allowed_requests)) continue;
      is_endless = is_endless || list_of[edge.target] == kOpenList || can_stay_silent_[edge.target];
      if (list_of[edge.target] == kOpenList) inner_grants |= edge.grants;
      if (list_of[edge.target] != kOpenList) exits.emplace_back(list_of[edge.target], edge.grants);
    }
  }
  sort_unique(exits);
  const auto adds_nothing = [&](const std::pair<std::uint32_t, std::uint64_t>& exit) {
    const std::uint64_t grants = exit.second | inner_grants;
    const std::vector<Hop>& later = lists_[exit.first];
    return exit.first == exits[0].first && (grants == 0 || std::all_of(later.begin(), later.end(), [&](const Hop& hop) {
                                              return is_within(grants, hop.grants);
                                            }));
  };
  auto list = static_cast<std::uint32_t>(lists_.size());
  if (hops.empty() && !exits.empty() && std::all_of(exits.begin(), exits.end(), adds_nothing)) {
    list = exits[0].first;
  } else {
    for (const auto& [later, grants] : exits) {
      for (const Hop& hop : lists_[later]) hops.push_back({hop.target, hop.label, hop.requests, hop.grants | grants});
    }
    for (Hop& hop : hops) hop.grants |= inner_grants;
    keep_best(hops);
    const auto same =
        std::find_if(exits.begin(), exits.end(), [&](const auto& exit) { return lists_[exit.first] == hops; });
    if (same != exits.end()) list = same->first;
    if (same == exits.end()) lists_.push_back(std::move(hops));
  }
  for (const std::uint32_t node : members) {
    list_of[node] = list;
    if (is_endless) can_stay_silent_[node] = true;
  }
}

std::vector<Hop> SilentClosure::hops_from(std::uint32_t node) const {
  std::vector<Hop> hops;
  for (const std::vector<std::uint32_t>& list_of : list_of_) append(hops, lists_[list_of[node]]);
  if (list_of_.size() > 1) keep_best(hops);
  return hops;
}

std::vector<Edge> SilentClosure::edges_of(std::uint32_t from, const Hop& hop, bool is_fair) const {
  const std::uint64_t allowed = is_fair ? hop.requests : ~std::uint64_t{0};
  const std::uint64_t wanted = is_fair ? hop.grants : 0;
  struct Reached {
    std::uint32_t node;
    std::uint64_t grants;
    std::size_t parent;
    const Edge* edge;
  };
  std::vector<Reached> reached{{from, 0, 0, nullptr}};
  std::set<std::pair<std::uint32_t, std::uint64_t>> seen{{from, 0}};
  for (std::size_t at = 0; at < reached.size(); ++at) {
    budget_.check();
    for (const Edge& edge : graph_.edges[reached[at].node]) {
      const std::uint64_t grants = (reached[at].grants | edge.grants) & wanted;
      if (can_skip(edge, allowed) && seen.emplace(edge.target, grants).second)
        reached.push_back({edge.target, grants, at, &edge});
      const bool ends = edge.is_observed && edge.target == hop.target && edge.label == hop.label;
      if (!ends || grants != wanted || !is_within(edge.requests, allowed)) continue;
      std::vector<Edge> edges{edge};
      for (; at != 0; at = reached[at].parent) edges.push_back(*reached[at].edge);
      std::reverse(edges.begin(), edges.end());
      return edges;
    }
  }
  throw std::logic_error("a hop has no way through the graph");
}

}  // namespace hypersafe::explore
