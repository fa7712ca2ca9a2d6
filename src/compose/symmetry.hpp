#pragma once

#include "compose/copies.hpp"

namespace hypersafe::compose {

/// The classes of traces that can be permuted freely: they share a graph, and no atom changes when two are swapped.
/// The monitor then cannot tell a tuple from its permutations, so the sorted one stands for all.
class Symmetry {
 public:
  /// Among the first `traces`. In a loop, sorting would mix up which trace has met a fairness condition.
  Symmetry(const Copies& copies, std::size_t traces, bool is_for_loops);

  /// Each has two or more traces, ascending.
  const std::vector<std::vector<unsigned>>& classes() const { return classes_; }
  bool are_alike(unsigned a, unsigned b) const { return first_alike_[a] == first_alike_[b]; }

  void sort(StateId* ids) const {
    for (const std::vector<unsigned>& alike : classes_) {
      for (std::size_t i = 1; i < alike.size(); ++i) {
        for (std::size_t j = i; j > 0; --j) {
          const StateId low = std::min(ids[alike[j - 1]], ids[alike[j]]);
          ids[alike[j]] = std::max(ids[alike[j - 1]], ids[alike[j]]);
          ids[alike[j - 1]] = low;
        }
      }
    }
  }

  /// How many tuples a sorted one stands for.
  double orbit(const StateId* ids) const;
  double largest_orbit() const;

 private:
  std::vector<unsigned> first_alike_;
  std::vector<std::vector<unsigned>> classes_;
};

}  // namespace hypersafe::compose
