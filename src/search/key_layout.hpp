#pragma once

#include "base/layout.hpp"

namespace hypersafe::search {

inline Word high_product(Word a, Word b) {
  __extension__ using Wide = unsigned __int128;
  return static_cast<Word>(Wide{a} * b >> 64);
}

/// Divides by one number, by a multiplication.
class Divisor {
 public:
  explicit Divisor(Word divisor = 1) : divisor_(divisor), reciprocal_(~Word{0} / divisor) {}

  Word value() const { return divisor_; }
  Word quotient(Word number) const {
    const Word estimate = high_product(number, reciprocal_);
    return estimate + (number - estimate * divisor_ >= divisor_ ? 1 : 0);
  }
  Word remainder(Word number) const { return number - quotient(number) * divisor_; }
  bool operator==(const Divisor&) const = default;

 private:
  Word divisor_;
  Word reciprocal_;
};

/// Fields packed into words in mixed radix, the first lowest. No field straddles two words.
class KeyLayout {
 public:
  class Field {
   public:
    Field(unsigned word, Word scale, Word last);

    unsigned word() const { return word_; }
    Word scale() const { return scale_.value(); }
    /// Its greatest value.
    Word last() const { return last_; }

    Word get(const Word* key) const {
      return is_binary_ ? key[word_] >> shift_ & last_ : radix_.remainder(scale_.quotient(key[word_]));
    }
    /// Reads it from `count` keys of `words` words each. Its values must fit.
    void get_all(const Word* keys, std::size_t words, std::size_t count, std::uint32_t* values) const;
    /// The field must be zero before.
    void put(Word* key, Word value) const { key[word_] += value * scale(); }
    bool operator==(const Field&) const = default;

   private:
    unsigned word_;
    /// It is a run of bits.
    bool is_binary_;
    unsigned shift_;
    Word last_;
    Divisor scale_;
    Divisor radix_;
  };

  /// Adds a field for the values 0 to `last`.
  void add(Word last);

  std::size_t size() const { return fields_.size(); }
  const Field& operator[](std::size_t i) const { return fields_[i]; }
  /// At least 1.
  std::size_t words() const { return lasts_.size(); }
  /// The greatest value of a word.
  Word last_in(std::size_t word) const { return lasts_[word]; }
  bool operator==(const KeyLayout&) const = default;

  /// Rewrites a key of a layout with as many fields. Its values must fit.
  void convert(const KeyLayout& other, const Word* from, Word* to) const {
    std::fill_n(to, words(), 0);
    for (std::size_t i = 0; i < size(); ++i) fields_[i].put(to, other[i].get(from));
  }

 private:
  std::vector<Field> fields_;
  std::vector<Word> lasts_{0};
};

}  // namespace hypersafe::search
