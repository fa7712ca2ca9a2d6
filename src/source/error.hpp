#pragma once

#include <string>
#include <string_view>

#include "hypersafe/error.hpp"
#include "source/source.hpp"

namespace hypersafe {

/// Picks the known name that a misspelt one most likely meant.
class NearestName {
 public:
  explicit NearestName(std::string_view misspelt) : misspelt_(misspelt), distance_(misspelt.size() / 3 + 2) {}
  void consider(std::string_view known);
  /// "; did you mean 'x'?", or nothing.
  std::string hint() const;

 private:
  std::string misspelt_;
  std::size_t distance_;
  std::string best_;
};

}  // namespace hypersafe
