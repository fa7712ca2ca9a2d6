#pragma once

#include "base/vectors.hpp"
#include "search/buckets.hpp"

namespace hypersafe::search {

/// A slot for each key of one word.
template <class Slot>
class QuotientTable final : public ArrayStore<Slot> {
 public:
  using View = Buckets<Slot>;

  QuotientTable(unsigned key_bits, std::size_t slots)
      : ArrayStore<Slot>(View::cells_for(slots), 1, 1),
        key_bits_(key_bits),
        slots_(slots),
        view_(this->cells_.data(), key_bits, slots) {}

  std::size_t capacity() const override { return slots_ / 8 * 6; }

  Store::Inserted insert(Word* keys, std::size_t count, bool is_alone) override {
    Store::Inserted inserted;
    with_best_vectors([&] { inserted = insert_batch(view_, Scrambler(key_bits_), keys, count, is_alone); });
    return inserted;
  }

  void locate(const Word* keys, std::size_t count, std::size_t* places) override {
    with_best_vectors([=, view = view_, scramble = Scrambler(key_bits_)] {
      std::array<Word, Store::kLargestBatch> hashes;
      for (std::size_t i = 0; i < count; ++i)
        __builtin_prefetch(view.home(hashes[i] = scramble(keys[i]) * view.factor));
      for (std::size_t i = 0; i < count; ++i) places[i] = view.find(hashes[i]);
    });
  }

  // The keys are in the order of their hashes in both tables. So they need no hashing, and one chunk's keys land in a
  // range that other chunks reach only at its ends.
  bool move_chunk_to(std::size_t chunk, Store& larger) override {
    auto* const other = dynamic_cast<QuotientTable*>(&larger);
    if (other == nullptr || other->key_bits_ != key_bits_ || other->slots_ <= slots_) return false;
    const std::size_t first = chunk * this->chunk_cells();
    const std::size_t end = std::min(first + this->chunk_cells(), this->cells_.size());
    with_best_vectors([&] { move_buckets(view_, other->view_, first / kBucket, end / kBucket); });
    this->cells_.release(first, end - first);
    return true;
  }

 private:
  static constexpr std::size_t kBucket = View::kSlots;
  static constexpr unsigned kDistanceBits = View::kDistanceBits;

  static void move_buckets(View from, View to, std::size_t first, std::size_t end) {
    const std::size_t rim = std::min(std::size_t{2} << kDistanceBits, (end - first) / 2);
    const auto for_each_hash = [from, factor = from.factor_inverse * to.factor](std::size_t begin, std::size_t stop,
                                                                                auto visit) {
      for (std::size_t bucket = begin; bucket < stop; ++bucket) {
        const std::size_t filled = View::filled(from.bucket(bucket));
        for (std::size_t i = bucket * kBucket; i < bucket * kBucket + filled; ++i) visit(from.hash_at(i) * factor);
      }
    };
    // Between the rims the new table is empty and this thread's alone, so counting its slots saves reading them.
    const auto scaled = [&](std::size_t bucket) {
      return (bucket * to.factor << (from.rest_bits + 1 - to.rest_bits)) / (2 * from.factor);
    };
    std::vector<std::uint8_t> counts(scaled(end) - scaled(first));
    for_each_hash(first + rim, end - rim, [to, base = scaled(first), filled = counts.data()](Word hash) {
      const Word home = hash >> to.rest_bits;
      Word distance = 0;
      while (filled[home + distance - base] == kBucket) {
        if (++distance == low_mask(kDistanceBits)) throw std::bad_alloc();
      }
      to.bucket(home + distance)[filled[home + distance - base]++] = to.entry(hash, distance);
    });
    for (const std::size_t begin : {first, end - rim}) {
      for_each_hash(begin, begin + rim, [to](Word hash) {
        if (to.place(hash, false).first == Placed::NoRoom) throw std::bad_alloc();
      });
    }
  }

  static Store::Inserted insert_batch(View view, Scrambler scramble, Word* keys, std::size_t count, bool is_alone) {
    constexpr std::size_t kAhead = 48;
    std::array<Word, Store::kLargestBatch + kAhead> hashes;
    for (std::size_t i = 0; i < count; ++i) hashes[i] = scramble(keys[i]);
    for (std::size_t i = 0; view.factor == 3 && i < count; ++i) hashes[i] *= 3;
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
      const Placed placed = view.place(hashes[i], is_alone).first;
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
      if (this->cells_[i] != 0) batcher.add(std::array{scramble.undo(view_.hash_at(i) * view_.factor_inverse)});
    }
  }

  unsigned key_bits_;
  std::size_t slots_;
  View view_;
};

}  // namespace hypersafe::search
