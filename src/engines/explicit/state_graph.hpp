#pragma once

#include <boost/dynamic_bitset.hpp>

#include "engines/engine.hpp"
#include "explore/packing.hpp"
#include "explore/state_index.hpp"
#include "search/lasso.hpp"

namespace hypersafe::engines {

/// All reachable states of a slice, with the edges in both directions. A dead end has an edge to itself.
struct StateGraph {
  /// Nothing if a fault is reachable. Throws Stopped.
  static std::optional<StateGraph> of(const Slice& slice, Workspace& workspace);

  std::size_t size() const { return steps.nodes.size(); }
  std::span<const search::NodeId> sources_of(std::size_t node) const {
    return sources.view(first_source[node], first_source[node + 1] - first_source[node]);
  }

  Slice slice;
  explore::Packing state;
  /// A request and a grant for each fairness condition.
  explore::Packing label;
  explore::StateIndex states;
  search::Acceptance fairness;
  /// By the marks of an edge, its packed label.
  std::map<std::uint32_t, std::vector<Word>> labels;
  search::ExpandedGraph steps;
  std::vector<std::uint64_t> first_source;
  PageVector<search::NodeId> sources;
  boost::dynamic_bitset<> initial;
  boost::dynamic_bitset<> dead_ends;
};

}  // namespace hypersafe::engines
