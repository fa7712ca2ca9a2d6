#pragma once

#include <cstddef>

#include "base/layout.hpp"

namespace hypersafe::search {

/// What a search keeps of the keys that it meets. Many threads insert at once.
class KeySet {
 public:
  virtual ~KeySet() = default;
  /// Moves the keys that the search must expand to the front, and returns their number. It takes at most
  /// Store::kLargestBatch keys.
  virtual std::size_t insert(Word* keys, std::size_t count) = 0;
  /// Keys with close ids cost less if they come in a row.
  virtual bool prefers_neighbours() const { return false; }
};

}  // namespace hypersafe::search
