#pragma once

#include "search/system.hpp"

namespace hypersafe::search {

/// Which edges a pass follows, by their marks. Conditions are numbered as in an Acceptance.
struct EdgeFilter {
  std::vector<std::uint32_t> forbidden;  ///< it requests none of these
  std::vector<std::uint32_t> granted;    ///< and misses none of these

  bool operator==(const EdgeFilter&) const = default;
  bool operator<(const EdgeFilter& other) const {
    return std::tie(forbidden, granted) < std::tie(other.forbidden, other.granted);
  }
};

/// Each key has an edge to the next that its filter allows, and the last one to the first.
struct CycleStep {
  std::vector<Word> key;
  EdgeFilter filter;
};
using Cycle = std::vector<CycleStep>;

/// The side of a System that a search for accepted cycles needs. It is asked only about keys that were expanded.
class CycleSource {
 public:
  struct Condition {
    std::uint32_t number;
    /// An edge may miss it without requesting it.
    bool is_compassion;
  };
  /// Where accepted cycles can lie.
  struct Scope {
    /// Unset if there is no such key.
    std::function<bool(const Word* key)> has;
    /// Those that a cycle among these keys might break.
    std::vector<Condition> conditions;
  };
  enum class Offers {
    Fresh,  ///< it may leave out what it has offered since `forget_offers`
    All,    ///< a key yields the same successors, as often, each time
  };

  virtual ~CycleSource() = default;

  virtual Scope scope() = 0;
  virtual void expand_along(std::span<const Word> keys, const EdgeFilter& filter, Offers offers, Sink& sink,
                            unsigned worker) = 0;
  virtual void forget_offers() = 0;
  /// Appends some of `keys` that have such an edge to `target`, the least among them.
  virtual void predecessors_along(std::span<const Word> keys, const EdgeFilter& filter, const Word* target,
                                  std::vector<Word>& found, unsigned worker) = 0;
};

}  // namespace hypersafe::search
