#pragma once

#include "base/layout.hpp"

namespace hypersafe::search {

/// Bit fields packed into words, the first lowest, and what is known of their values. No field straddles two words.
class KeyLayout {
 public:
  class Field {
   public:
    explicit Field(const Layout::Field& place) : word_(place.word), shift_(place.shift), last_(low_mask(place.bits)) {}

    unsigned shift() const { return shift_; }
    Word scale() const { return Word{1} << shift_; }
    /// The greatest value that fits.
    Word last() const { return last_; }
    unsigned bits() const { return static_cast<unsigned>(std::bit_width(last_)); }

    Word get(const Word* key) const { return key[word_] >> shift_ & last_; }
    /// Reads it from `count` keys of `words` words each. Its values must fit.
    void get_all(const Word* keys, std::size_t words, std::size_t count, std::uint32_t* values) const;
    /// The field must be zero before.
    void put(Word* key, Word value) const { key[word_] |= value << shift_; }
    bool operator==(const Field&) const = default;

   private:
    unsigned word_;
    unsigned shift_;
    Word last_;
  };

  /// The values that occur in a field.
  struct Extent {
    Word last;
    /// No key has a greater value here than in the field before, which has the same extent.
    bool is_sorted;
    bool operator==(const Extent&) const = default;
  };

  void add(unsigned bits) { add(bits, {low_mask(bits), false}); }
  void add(unsigned bits, Extent extent);

  std::size_t size() const { return fields_.size(); }
  const Field& operator[](std::size_t i) const { return fields_[i]; }
  Extent extent(std::size_t i) const { return extents_[i]; }
  /// At least 1.
  std::size_t words() const { return places_.words(); }
  unsigned bits_in(std::size_t word) const { return places_.bits_in(word); }
  /// A key of one is then the same key of the other.
  bool has_fields_of(const KeyLayout& other) const { return places_ == other.places_; }
  bool operator==(const KeyLayout&) const = default;

  /// Rewrites keys of a layout with as many fields. Their values must fit.
  void convert(const KeyLayout& other, std::span<const Word> from, Word* to) const;

 private:
  Layout places_;
  std::vector<Field> fields_;
  std::vector<Extent> extents_;
};

}  // namespace hypersafe::search
