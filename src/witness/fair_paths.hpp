#pragma once

#include <cstdint>
#include <vector>

#include "base/budget.hpp"

namespace hypersafe::witness {

struct MarkedEdge {
  std::uint32_t source;
  std::uint32_t target;
  std::uint32_t marks;
};

/// A path is fair if it is granted each condition infinitely often that it requests infinitely often.
struct Condition {
  std::vector<bool> is_requested;  ///< by marks
  std::vector<bool> is_granted;
};

/// Whether the graph has an infinite fair path. This is Emerson and Lei's fixpoint; the engine finds components
/// instead.
bool has_fair_path(std::size_t nodes, std::vector<MarkedEdge> edges, const std::vector<Condition>& conditions,
                   const Budget& budget);

}  // namespace hypersafe::witness
