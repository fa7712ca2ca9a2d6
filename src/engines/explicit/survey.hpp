#pragma once

#include "engines/explicit/search.hpp"

// Searches of one model alone.
namespace hypersafe::engines {

Evidence find_model_fault(const ExplicitSearch& search);
Evidence find_dead_end(const ExplicitSearch& search);

struct StateCount {
  std::optional<StopCause> stop;  ///< if set, the figures are lower bounds
  std::string states = "0";
  std::size_t diameter = 0;
  /// A shortest path to one.
  std::optional<Trace> dead_end;
};

/// Throws ReachableFault.
StateCount count_states(const Model& model, Workspace workspace);

}  // namespace hypersafe::engines
