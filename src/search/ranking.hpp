#pragma once

#include "search/key_layout.hpp"

namespace hypersafe::search {

constexpr Word inverse(Word odd) {
  Word result = odd;
  for (int i = 0; i < 5; ++i) result *= 2 - odd * result;
  return result;
}

/// Gives each key of one word that can occur its bit in a bitmap, in order. Fields count in mixed radix, and sorted
/// ones in the combinatorial number system: k sorted ids of n states take about n^k / k! bits.
class Ranking {
 public:
  /// Each key is its own rank.
  Ranking() = default;
  /// The same, unless a large bitmap would shrink much.
  explicit Ranking(const KeyLayout& layout);

  /// How many ranks there are. Only if they fit in memory may the other methods be called.
  double size() const { return size_; }
  bool operator==(const Ranking&) const = default;

  /// Gives `keys` themselves, or else `ranks` after filling them.
  const Word* rank(const Word* keys, std::size_t count, Word* ranks) const;
  /// Writes the keys of the set bits of some words of a bitmap, ascending, and gives their end.
  Word* list(std::span<const Word> words, std::size_t first_word, Word* keys) const;

 private:
  /// A field's part in how many ranks lie above a key.
  struct Term {
    unsigned shift;
    Word mask;
    Word last;
    Word stride;
    /// The fields of its sorted run, from the first up to this one.
    unsigned run;
    /// These divide by the factorial of `run`.
    unsigned twos;
    Word odd_inverse;

    Word above(Word value) const;
    bool operator==(const Term&) const = default;
  };

  Word key_of(Word rank) const;

  std::vector<Term> terms_;
  double size_ = 0;
  Word last_rank_ = 0;
};

}  // namespace hypersafe::search
