#include "search/ranking.hpp"

#include <cmath>

#include "base/vectors.hpp"

namespace hypersafe::search {
namespace {

/// Ranking takes time, which pays only where the bitmap is too large for the caches.
constexpr double kMostCachedKeys = 1 << 26;
constexpr double kLeastShrinking = 1.5;
/// With these, no product overflows.
constexpr unsigned kLongestRun = 8;
constexpr double kMostRanks = 1e14;
constexpr Word kThird = inverse(3);

/// Vectors multiply only such numbers in one step.
Word narrow(Word value) { return static_cast<std::uint32_t>(value); }

Word pairs(Word values) { return narrow(values) * narrow(values + 1) / 2; }

}  // namespace

/// The sorted runs whose least value, which stands here, is greater.
Word Ranking::Term::above(Word value) const {
  Word product = 1;
  for (unsigned i = 0; i < run; ++i) product *= last - value + i;
  return (product >> twos) * odd_inverse * stride;
}

Ranking::Ranking(const KeyLayout& layout) : size_(std::ldexp(1, static_cast<int>(layout.bits_in(0)))) {
  std::vector<Term> terms;
  double exact = 1;
  Word count = 1;
  Word factorial = 1;
  for (std::size_t i = 0; i < layout.size() && exact < kMostRanks; ++i) {
    const KeyLayout::Extent extent = layout.extent(i);
    const bool goes_on = extent.is_sorted && terms.back().run < kLongestRun;
    const unsigned run = goes_on ? terms.back().run + 1 : 1;
    factorial = goes_on ? factorial * run : 1;
    const auto twos = static_cast<unsigned>(std::countr_zero(factorial));
    terms.push_back({layout[i].shift(), layout[i].last(), extent.last, goes_on ? terms.back().stride : count, run, twos,
                     inverse(factorial >> twos)});
    exact *= (static_cast<double>(extent.last) + run) / run;
    count = count * (extent.last + run) / run;
  }
  if (size_ <= kMostCachedKeys || size_ < kLeastShrinking * exact || exact >= kMostRanks) return;
  terms_ = std::move(terms);
  size_ = static_cast<double>(count);
  last_rank_ = count - 1;
}

const Word* Ranking::rank(const Word* keys, std::size_t count, Word* ranks) const {
  if (terms_.empty()) return keys;
  with_best_vectors([=, this] {
    const Word* __restrict const in = keys;
    Word* __restrict const out = ranks;
    const Word of_zero = last_rank_ - terms_[0].last;
    const Word mask = terms_[0].mask;
    for (std::size_t i = 0; i < count; ++i) out[i] = of_zero + (in[i] & mask);
    for (const Term term : std::span(terms_).subspan(1)) {
      const auto subtract = [=](auto above) {
        for (std::size_t i = 0; i < count; ++i) out[i] -= above(term.last - (in[i] >> term.shift & term.mask));
      };
      if (term.last == 0) continue;
      if (term.run == 1 && (term.last | term.stride) <= UINT32_MAX) {
        subtract([=](Word greater) { return narrow(greater) * narrow(term.stride); });
      } else if (term.run == 2 && term.stride == 1) {
        subtract([](Word greater) { return pairs(greater); });
      } else if (term.run == 3 && term.stride == 1 && pairs(term.last) <= UINT32_MAX) {
        subtract([](Word greater) { return narrow(pairs(greater)) * narrow(greater + 2) * kThird; });
      } else {
        subtract([=](Word greater) { return term.above(term.last - greater); });
      }
    }
  });
  return ranks;
}

Word Ranking::key_of(Word rank) const {
  Word key = 0;
  Word above = last_rank_ - rank;
  for (auto term = terms_.rbegin(); term != terms_.rend(); ++term) {
    Word value = term->run == 1 ? term->last - above / term->stride : 0;
    for (Word high = term->run == 1 ? 0 : term->last; value < high;) {
      const Word middle = (value + high) / 2;
      term->above(middle) <= above ? high = middle : value = middle + 1;
    }
    above -= term->above(value);
    key |= value << term->shift;
  }
  return key;
}

// Within a row, in which only the first field changes, keys and ranks go up together.
Word* Ranking::list(std::span<const Word> words, std::size_t first_word, Word* keys) const {
  Word row_end = terms_.empty() ? ~Word{0} : 0;
  Word offset = 0;
  for (std::size_t i = 0; i < words.size(); ++i) {
    for (Word rest = words[i]; rest != 0; rest &= rest - 1) {
      const Word rank = (first_word + i) * 64 + static_cast<Word>(std::countr_zero(rest));
      if (rank >= row_end) [[unlikely]] {
        const Word key = key_of(rank);
        offset = key - rank;
        row_end = rank + terms_[0].last - (key & terms_[0].mask) + 1;
      }
      *keys++ = rank + offset;
    }
  }
  return keys;
}

}  // namespace hypersafe::search
