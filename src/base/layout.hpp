#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

namespace hypersafe {

using Word = std::uint64_t;

constexpr Word low_mask(unsigned bits) { return bits >= 64 ? ~Word{0} : (Word{1} << bits) - 1; }

/// The bits needed to number `count` things.
constexpr unsigned bits_for(std::uint64_t count) {
  return count <= 1 ? 0 : static_cast<unsigned>(std::bit_width(count - 1));
}

/// Bit fields packed into words, the first lowest. No field straddles two words, and unused bits are zero.
class Layout {
 public:
  struct Field {
    unsigned word = 0;
    unsigned shift = 0;
    unsigned bits = 0;

    Word get(const Word* key) const { return (key[word] >> shift) & low_mask(bits); }
    /// The field must be zero before.
    void put(Word* key, Word value) const { key[word] |= value << shift; }
    bool operator==(const Field&) const = default;
  };

  void add(unsigned bits) {
    if (used_.back() + bits > 64) used_.push_back(0);
    fields_.push_back({static_cast<unsigned>(used_.size() - 1), bits == 0 ? 0 : used_.back(), bits});
    used_.back() += bits;
  }

  std::size_t size() const { return fields_.size(); }
  const Field& operator[](std::size_t i) const { return fields_[i]; }
  /// At least 1.
  std::size_t words() const { return used_.size(); }
  unsigned bits_in(std::size_t word) const { return used_[word]; }
  bool operator==(const Layout&) const = default;

  /// Rewrites a key of `narrower`, which has the same fields in no more bits each.
  void convert(const Layout& narrower, const Word* from, Word* to) const {
    std::fill_n(to, words(), 0);
    for (std::size_t i = 0; i < size(); ++i) fields_[i].put(to, narrower[i].get(from));
  }

 private:
  std::vector<Field> fields_;
  std::vector<unsigned> used_{0};
};

}  // namespace hypersafe
