#pragma once

#include "compose/alternation/subsets.hpp"
#include "compose/tuple_system.hpp"
#include "search/batches.hpp"

namespace hypersafe::compose {

/// For each tuple of outer states, the least sets of candidates that the search has met with it. Of two keys with the
/// same outer states, the one with fewer candidates runs out of them no later, so only these need to be expanded.
class Antichains {
 public:
  Antichains(const TupleSystem& system, const Subsets& subsets);

  /// Adds the keys of a new level, and leaves in it those whose sets are then least.
  void prune(search::Level& level);

 private:
  static constexpr std::uint32_t kEnd = 0;

  struct Entry {
    State set;
    std::uint32_t signature;
    std::uint32_t next;
  };
  /// The tuples with some first ids. One worker at a time has it.
  struct Part {
    /// With several traces, it numbers the tuples.
    Interner<StateId> tuples;
    PageVector<std::uint32_t> heads;
    /// The first stands for kEnd.
    PageVector<Entry> entries{1};
    std::uint32_t unused = kEnd;

    void admit(std::uint32_t tuple, State set, const Subsets& subsets);
    bool has(std::uint32_t tuple, State set) const;
  };

  void deal_out(const search::Level& level);
  void keep_least(std::size_t index, std::vector<Word>& keys);

  const TupleSystem& system_;
  const Subsets& subsets_;
  search::Batches batches_;
  std::vector<Part> parts_;
  /// By worker and part.
  std::vector<std::vector<std::vector<Word>>> dealt_;
};

}  // namespace hypersafe::compose
