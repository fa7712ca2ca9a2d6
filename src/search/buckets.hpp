#pragma once

#include <array>

#include "platform/atomic_ref.hpp"
#include "search/array_store.hpp"

#if defined(__x86_64__) && !defined(__SANITIZE_THREAD__)
#include <emmintrin.h>
#endif

namespace hypersafe::search {

/// A permutation of the keys of a given width that scatters them.
class Scrambler {
 public:
  explicit Scrambler(unsigned bits) : mask_(low_mask(bits)), half_((bits + 1) / 2) {}
  Word operator()(Word key) const { return rounds(key, kFirst, kSecond); }
  Word undo(Word hash) const { return rounds(hash, kSecondInverse, kFirstInverse); }

 private:
  static constexpr Word kFirst = 0x9E3779B97F4A7C15ULL;
  static constexpr Word kSecond = 0xD6E8FEB86659FD93ULL;
  static constexpr Word kFirstInverse = inverse(kFirst);
  static constexpr Word kSecondInverse = inverse(kSecond);

  Word rounds(Word x, Word first, Word second) const {
    x = (x * first) & mask_;
    return ((x ^ (x >> half_)) * second) & mask_;
  }

  Word mask_;
  unsigned half_;
};

/// A bit for each of the 32 bytes' worth of slots that equals `wanted`.
template <class Slot>
unsigned matching_slots(Slot* slots, Slot wanted) {
#if defined(__x86_64__) && !defined(__SANITIZE_THREAD__)
  // On x86 an aligned vector load reads each slot whole, as a relaxed atomic load would.
  if constexpr (sizeof(Slot) == 4) {
    const auto half = [&](int i) {
      return _mm_cmpeq_epi32(reinterpret_cast<const volatile __m128i*>(slots)[i],
                             _mm_set1_epi32(static_cast<int>(wanted)));
    };
    return static_cast<unsigned>(
        _mm_movemask_epi8(_mm_packs_epi16(_mm_packs_epi32(half(0), half(1)), _mm_setzero_si128())));
  }
#endif
  unsigned found = 0;
  for (unsigned i = 0; i < 32 / sizeof(Slot); ++i) found |= (load(slots[i]) == wanted ? 1U : 0U) << i;
  return found;
}

enum class Placed { New, Known, NoRoom };

/// Open addressing for scrambled keys. Their top bits choose a bucket, so a slot keeps only the other bits and how far
/// the key was displaced: a 40-bit key takes 4 bytes, and is still exact. The homes are a power of two, or three times
/// one; then the hash is tripled too. Spare buckets follow the last home.
///
/// It is a table's constants, in a value that the compiler can keep in registers. A bucket starts every `kStride`
/// cells.
template <class Slot, std::size_t kStride = 32 / sizeof(Slot)>
struct Buckets {
  static constexpr std::size_t kSlots = 32 / sizeof(Slot);
  static constexpr unsigned kDistanceBits = 7;

  static unsigned rest_bits_for(unsigned key_bits, std::size_t slots) {
    return key_bits - static_cast<unsigned>(std::countr_zero(slots / kSlots));
  }
  static bool fit(unsigned key_bits, std::size_t slots) {
    return rest_bits_for(key_bits, slots) <= 8 * sizeof(Slot) - kDistanceBits && (slots % 3 != 0 || key_bits <= 62);
  }
  static std::size_t cells_for(std::size_t slots) { return (slots / kSlots + (1 << kDistanceBits)) * kStride; }

  Buckets(Slot* first_cell, unsigned key_bits, std::size_t slots)
      : cells(first_cell),
        rest_bits(rest_bits_for(key_bits, slots)),
        rest_mask(low_mask(rest_bits)),
        factor(slots >> std::countr_zero(slots)),
        factor_inverse(inverse(factor)) {}

  Slot* cells;
  unsigned rest_bits;
  Word rest_mask;
  Word factor;
  Word factor_inverse;

  Slot* bucket(Word index) const { return cells + index * kStride; }
  Slot* home(Word hash) const { return bucket(hash >> rest_bits); }
  Slot entry(Word hash, Word distance) const {
    return static_cast<Slot>((hash & rest_mask) << kDistanceBits | (distance + 1));
  }
  Word hash_at(std::size_t cell) const {
    const Word slot = cells[cell];
    return (cell / kStride + 1 - (slot & low_mask(kDistanceBits))) << rest_bits | slot >> kDistanceBits;
  }
  static std::size_t filled(Slot* bucket) {
    return static_cast<std::size_t>(std::countr_zero(matching_slots(bucket, Slot{0}) | 1U << kSlots));
  }

  /// Gives its cell.
  std::size_t find(Word hash) const {
    for (Word distance = 0; distance < low_mask(kDistanceBits); ++distance) {
      const Word index = (hash >> rest_bits) + distance;
      if (const unsigned found = matching_slots(bucket(index), entry(hash, distance)); found != 0)
        return index * kStride + static_cast<unsigned>(std::countr_zero(found));
      if (bucket(index)[kSlots - 1] == 0) break;
    }
    return Store::kAbsent;
  }

  // Slots fill in order and never change, so two threads with one key meet at the same slot.
  std::pair<Placed, Slot*> place(Word hash, bool is_alone) const {
    for (Word distance = 0; distance < low_mask(kDistanceBits); ++distance) {
      Slot* const own = bucket((hash >> rest_bits) + distance);
      const Slot wanted = entry(hash, distance);
      std::size_t free = filled(own);
      if (const unsigned found = matching_slots(own, wanted); found != 0)
        return {Placed::Known, own + std::countr_zero(found)};
      for (; free < kSlots; ++free) {
        Slot seen = 0;
        if (is_alone) own[free] = wanted;
        if (is_alone ||
            platform::atomic_ref(own[free]).compare_exchange_strong(seen, wanted, std::memory_order_relaxed))
          return {Placed::New, own + free};
        if (seen == wanted) return {Placed::Known, own + free};
      }
    }
    return {Placed::NoRoom, nullptr};
  }
};

}  // namespace hypersafe::search
