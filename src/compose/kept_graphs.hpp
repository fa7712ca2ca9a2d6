#pragma once

#include <mutex>

#include "explore/explorer.hpp"

namespace hypersafe::compose {

/// The large graphs that the last search to have any has explored whole, for the searches of the next properties.
class KeptGraphs {
 public:
  /// All that a graph depends on, without the ids of expressions, which last for one search only.
  using Recipe = std::vector<Value>;
  using Entries = std::vector<std::pair<Recipe, explore::Explorer::Findings>>;

  static Recipe recipe_of(const Exprs& exprs, const Slice& slice, const explore::Observed& observed, bool stutters);

  bool empty() const;
  std::optional<explore::Explorer::Findings> take(const Recipe& recipe);
  void replace(Entries entries);

 private:
  mutable std::mutex mutex_;
  Entries entries_;
};

}  // namespace hypersafe::compose
