#pragma once

#include <array>

#include "base/vectors.hpp"
#include "search/array_store.hpp"

#if defined(__x86_64__) && !defined(__SANITIZE_THREAD__)
#include <emmintrin.h>
#endif

namespace hypersafe::search {

consteval Word inverse(Word odd) {
  Word result = odd;
  for (int i = 0; i < 5; ++i) result *= 2 - odd * result;
  return result;
}

/// A permutation of the keys of a given width that scatters them.
class Scrambler {
 public:
  explicit Scrambler(unsigned bits) : mask_(low_mask(bits)), half_((bits + 1) / 2) {}
  Word operator()(Word key) const { return rounds(key, kFirst, kSecond); }
  Word undo(Word hash) const { return rounds(hash, inverse(kSecond), inverse(kFirst)); }

 private:
  static constexpr Word kFirst = 0x9E3779B97F4A7C15ULL;
  static constexpr Word kSecond = 0xD6E8FEB86659FD93ULL;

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

/// Open addressing for keys of one word. The top bits of the scrambled key choose a bucket, so a slot keeps only the
/// other bits and how far the key was displaced: a 40-bit key takes 4 bytes, and is still exact.
template <class Slot>
class QuotientTable final : public ArrayStore<Slot> {
 public:
  static constexpr std::size_t kBucket = 32 / sizeof(Slot);
  static constexpr unsigned kDistanceBits = 7;

  static bool fits(unsigned key_bits, std::size_t slots) {
    return key_bits + kDistanceBits <= 8 * sizeof(Slot) + bits_for(slots / kBucket);
  }

  QuotientTable(unsigned key_bits, std::size_t slots)
      : ArrayStore<Slot>(slots, 1, 1),
        key_bits_(key_bits),
        view_{this->cells_.data(), key_bits - bits_for(slots / kBucket), low_mask(key_bits - bits_for(slots / kBucket)),
              slots / kBucket - 1} {}

  std::size_t capacity() const override { return this->cells_.size() / 8 * 6; }

  Store::Inserted insert(Word* keys, std::size_t count, bool is_alone) override {
    Store::Inserted inserted;
    with_best_vectors([&] { inserted = insert_batch(view_, Scrambler(key_bits_), keys, count, is_alone); });
    return inserted;
  }

  void locate(const Word* keys, std::size_t count, std::size_t* places) override {
    with_best_vectors([=, view = view_, scramble = Scrambler(key_bits_)] {
      for (std::size_t i = 0; i < count; ++i) __builtin_prefetch(view.home(places[i] = scramble(keys[i])));
      for (std::size_t i = 0; i < count; ++i) places[i] = view.find(places[i]);
    });
  }

  // The keys are in the order of their hashes in both tables. So they need no hashing, and one chunk's keys land in a
  // range that other chunks reach only at its ends.
  bool move_chunk_to(std::size_t chunk, Store& larger) override {
    auto* const other = dynamic_cast<QuotientTable*>(&larger);
    if (other == nullptr || other->key_bits_ != key_bits_ || other->view_.rest_bits >= view_.rest_bits) return false;
    const std::size_t first = chunk * this->chunk_cells();
    const std::size_t end = std::min(first + this->chunk_cells(), this->cells_.size());
    with_best_vectors([&] { move_buckets(view_, other->view_, first / kBucket, end / kBucket); });
    this->cells_.release(first, end - first);
    return true;
  }

 private:
  enum class Placed { New, Known, NoRoom };

  /// The table's constants, in a value that the compiler can keep in registers.
  struct View {
    Slot* slots;
    unsigned rest_bits;
    Word rest_mask;
    Word bucket_mask;

    Slot* bucket(Word index) const { return slots + index * kBucket; }
    Slot* home(Word hash) const { return bucket(hash >> rest_bits); }
    Slot entry(Word hash, Word distance) const {
      return static_cast<Slot>((hash & rest_mask) << kDistanceBits | (distance + 1));
    }
    Word hash_at(std::size_t i) const {
      const Word slot = slots[i];
      return ((i / kBucket + 1 - (slot & low_mask(kDistanceBits))) & bucket_mask) << rest_bits | slot >> kDistanceBits;
    }

    std::size_t find(Word hash) const {
      for (Word distance = 0; distance < low_mask(kDistanceBits); ++distance) {
        const Word index = ((hash >> rest_bits) + distance) & bucket_mask;
        if (const unsigned found = matching_slots(bucket(index), entry(hash, distance)); found != 0)
          return index * kBucket + static_cast<unsigned>(std::countr_zero(found));
        if (bucket(index)[kBucket - 1] == 0) break;
      }
      return Store::kAbsent;
    }

    // Slots fill in order and never change, so two threads with one key meet at the same slot.
    Placed place(Word hash, bool is_alone) const {
      for (Word distance = 0; distance < low_mask(kDistanceBits); ++distance) {
        Slot* const own = bucket(((hash >> rest_bits) + distance) & bucket_mask);
        const Slot wanted = entry(hash, distance);
        auto free = static_cast<std::size_t>(std::countr_zero(matching_slots(own, Slot{0}) | 1U << kBucket));
        if (matching_slots(own, wanted) != 0) return Placed::Known;
        for (; free < kBucket; ++free) {
          Slot seen = 0;
          if (is_alone) own[free] = wanted;
          if (is_alone || std::atomic_ref(own[free]).compare_exchange_strong(seen, wanted, std::memory_order_relaxed))
            return Placed::New;
          if (seen == wanted) return Placed::Known;
        }
      }
      return Placed::NoRoom;
    }
  };

  static void move_buckets(View from, View to, std::size_t first, std::size_t end) {
    const std::size_t rim = std::min(std::size_t{2} << kDistanceBits, (end - first) / 2);
    const auto for_each_hash = [from](std::size_t begin, std::size_t stop, auto visit) {
      for (std::size_t bucket = begin; bucket < stop; ++bucket) {
        const auto filled =
            static_cast<std::size_t>(std::countr_zero(matching_slots(from.bucket(bucket), Slot{0}) | 1U << kBucket));
        for (std::size_t i = bucket * kBucket; i < bucket * kBucket + filled; ++i) visit(from.hash_at(i));
      }
    };
    // Between the rims the new table is empty and this thread's alone, so counting its slots saves reading them.
    const unsigned growth = from.rest_bits - to.rest_bits;
    std::vector<std::uint8_t> counts((end - first) << growth);
    for_each_hash(first + rim, end - rim, [to, base = first << growth, filled = counts.data()](Word hash) {
      const Word home = hash >> to.rest_bits;
      Word distance = 0;
      while (filled[home + distance - base] == kBucket) {
        if (++distance == low_mask(kDistanceBits)) throw std::bad_alloc();
      }
      to.bucket(home + distance)[filled[home + distance - base]++] = to.entry(hash, distance);
    });
    for (const std::size_t begin : {first, end - rim}) {
      for_each_hash(begin, begin + rim, [to](Word hash) {
        if (to.place(hash, false) == Placed::NoRoom) throw std::bad_alloc();
      });
    }
  }

  static Store::Inserted insert_batch(View view, Scrambler scramble, Word* keys, std::size_t count, bool is_alone) {
    constexpr std::size_t kAhead = 48;
    std::array<Word, Store::kLargestBatch + kAhead> hashes;
    for (std::size_t i = 0; i < count; ++i) hashes[i] = scramble(keys[i]);
    std::fill_n(hashes.begin() + static_cast<std::ptrdiff_t>(count), kAhead, 0);
    for (std::size_t i = 0; i < kAhead; ++i) __builtin_prefetch(view.home(hashes[i]));

    // Most keys are already in their first bucket; this pass drops them without a branch.
    std::size_t unsettled = 0;
    for (std::size_t i = 0; i < count; ++i) {
      __builtin_prefetch(view.home(hashes[i + kAhead]));
      const Word hash = hashes[i];
      keys[unsettled] = keys[i];
      hashes[unsettled] = hash;
      unsettled += matching_slots(view.home(hash), view.entry(hash, 0)) != 0 ? 0 : 1;
    }
    std::size_t fresh = 0;
    for (std::size_t i = 0; i < unsettled; ++i) {
      __builtin_prefetch(view.home(hashes[i + kAhead / 4]), 1);
      const Placed placed = view.place(hashes[i], is_alone);
      if (placed == Placed::NoRoom) {
        std::memmove(keys + fresh, keys + i, (unsettled - i) * sizeof(Word));
        return {fresh, unsettled - i};
      }
      keys[fresh] = keys[i];
      fresh += placed == Placed::New ? 1 : 0;
    }
    return {fresh, 0};
  }

  void list(std::size_t first_cell, std::size_t end_cell, Batcher& batcher) const override {
    const Scrambler scramble(key_bits_);
    for (std::size_t i = first_cell; i < end_cell; ++i) {
      if (this->cells_[i] != 0) batcher.add(std::array{scramble.undo(view_.hash_at(i))});
    }
  }

  unsigned key_bits_;
  View view_;
};

}  // namespace hypersafe::search
