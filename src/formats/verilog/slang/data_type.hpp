#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "model/interval.hpp"

namespace hypersafe::verilog {

/// A number of bits, or a position counted from the least significant bit.
using Width = std::uint64_t;

/// The declared indices of an array, as in `[7:0]`. The right element is the least significant, at position 0.
struct Range {
  Value left = 0;
  Value right = 0;

  bool is_ascending() const { return left < right; }
  Interval indices() const { return {std::min(left, right), std::max(left, right)}; }
  Width size() const { return indices().width() + 1; }
  Value index_at(Width position) const { return right + (is_ascending() ? -1 : 1) * static_cast<Value>(position); }
  auto operator<=>(const Range&) const = default;
};

/// Every value, packed or not, is one vector whose leftmost element or first member is the most significant. Types that
/// match in the sense of IEEE 1800 are one object.
struct DataType {
  enum class Kind { Bit, Array, Struct, Union, Real, String, Other };

  struct Member {
    std::string name;
    const DataType* type = nullptr;
    Width offset = 0;
  };
  struct Label {
    std::string name;
    /// As in `Expression::digits`.
    std::string digits;
  };

  Kind kind = Kind::Other;
  /// It is 0 for a type that is no fixed number of bits.
  Width width = 0;
  bool is_packed = false;
  bool is_signed = false;
  bool is_four_state = false;
  Range range;
  const DataType* element = nullptr;
  std::vector<Member> members;
  /// An enum is its base type with these, in the order of their declaration.
  std::vector<Label> labels;
  /// slang prints `logic signed[1:0][3:0]` both for a signed array and for an unsigned one of signed elements.
  bool has_unclear_sign = false;

  bool has_bits() const { return width != 0; }
  bool is_unpacked_array() const { return kind == Kind::Array && !is_packed; }
  /// Whether it is one bit, or one packed dimension of bits.
  bool is_vector() const { return kind == Kind::Bit || (is_packed && element != nullptr && element->is_plain_bit()); }
  bool is_plain_bit() const { return kind == Kind::Bit && labels.empty(); }
  /// The type that is left when all unpacked dimensions are indexed.
  const DataType& word() const { return is_unpacked_array() ? element->word() : *this; }
  /// Null if there is none of this name.
  const Member* member(std::string_view name) const {
    const auto found =
        std::find_if(members.begin(), members.end(), [&](const Member& own) { return own.name == name; });
    return found == members.end() ? nullptr : &*found;
  }
};

}  // namespace hypersafe::verilog
