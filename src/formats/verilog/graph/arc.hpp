#pragma once

#include <cstdint>
#include <optional>

#include "base/layout.hpp"

namespace hypersafe::verilog {

/// Holds all values that a word of up to 64 bits can have: `low` and the `extent` values after it, counted modulo
/// 2^width. One arc thus serves for the signed and the unsigned reading.
struct Arc {
  struct Bounds {
    std::uint64_t least = 0;
    std::uint64_t greatest = 0;
  };

  unsigned width = 0;
  std::uint64_t low = 0;
  std::uint64_t extent = 0;

  static Arc all(unsigned width) { return {width, 0, low_mask(width)}; }
  /// An extent that does not fit gives all values.
  static Arc of(unsigned width, std::uint64_t low, std::uint64_t extent);

  bool is_point() const { return extent == 0; }
  bool contains(std::uint64_t value) const { return ((value - low) & low_mask(width)) <= extent; }
  /// For a signed word, these have 2^(width - 1) added, so that they compare as unsigned numbers.
  Bounds bounds(bool is_signed) const;

  Arc inverted() const { return of(width, ~(low + extent), extent); }
  Arc plus(const Arc& other) const;
  Arc minus(const Arc& other) const { return plus(other.inverted()).plus({width, 1, 0}); }
  Arc times(const Arc& other) const;
  Arc hull(const Arc& other) const;
  Arc resized(unsigned new_width, bool is_signed) const;
};

/// Whether each value of `a` is less than each of `b`, or none is. Nothing if that varies.
std::optional<bool> is_less(const Arc& a, const Arc& b, bool is_signed);

}  // namespace hypersafe::verilog
