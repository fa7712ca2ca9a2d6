#pragma once

#include "explore/graph.hpp"

namespace hypersafe::explore {

/// The classes of the coarsest bisimulation of a complete graph that keeps observed values, labels (and so fairness),
/// dead ends and faults. They are numbered in the order of their first states.
struct Partition {
  std::vector<StateId> class_of;
  std::size_t classes = 0;
};

Partition bisimilar_states(const Graph& graph, const Budget& budget);
/// Its states are the classes; its labels keep their ids.
Graph quotient_of(const Graph& graph, const Partition& partition);

}  // namespace hypersafe::explore
