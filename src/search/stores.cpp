#include "search/stores.hpp"

#include <array>
#include <atomic>
#include <cstring>
#include <thread>

#include "base/interner.hpp"
#include "platform/atomic_ref.hpp"
#include "search/quotient_table.hpp"
#include "search/tile_table.hpp"

namespace hypersafe::search {
namespace {

constexpr std::size_t kSmallestTable = std::size_t{1} << 14;
/// Smaller steps of growth move the keys more often, which pays only where memory counts.
constexpr std::size_t kFewestThrifty = std::size_t{1} << 24;
/// A tile takes the room of two keys, and longer to look up, which counts most while the keys would fit in the cache.
constexpr double kFewestKeysPerTile = 3;
constexpr double kFewestKeysPerCachedTile = 12;
constexpr std::size_t kMostCachedSlots = std::size_t{1} << 22;
constexpr std::size_t kFreeBitmapBytes = std::size_t{8} << 20;

class Bitmap final : public ArrayStore<Word> {
 public:
  explicit Bitmap(Ranking ranking)
      : ArrayStore(static_cast<std::size_t>((ranking.size() + 63) / 64), 1, 1), ranking_(std::move(ranking)) {}

  std::size_t capacity() const override { return SIZE_MAX; }
  std::span<Word> bitmap() override { return {cells_.data(), cells_.size()}; }

  Inserted insert(Word* keys, std::size_t count, bool is_alone) override {
    std::array<Word, kLargestBatch> room;
    const Word* const ranks = ranking_.rank(keys, count, room.data());
    std::size_t fresh = 0;
    with_best_vectors([&] {
      fresh =
          is_alone ? insert_alone(cells_.data(), keys, ranks, count) : insert_shared(cells_.data(), keys, ranks, count);
    });
    return {fresh, 0};
  }

  std::size_t assign_places() override {
    keys_before_ = PageVector<std::size_t>(cells_.size());
    std::size_t keys = 0;
    with_best_vectors([&] {
      for (std::size_t i = 0; i < cells_.size(); ++i) {
        if (cells_[i] != 0) keys_before_[i] = std::exchange(keys, keys + std::popcount(cells_[i]));
      }
    });
    return keys;
  }

  void locate(const Word* keys, std::size_t count, std::size_t* places) override {
    std::array<Word, kLargestBatch> room;
    const Word* const ranks = ranking_.rank(keys, count, room.data());
    with_best_vectors([=, bits = cells_.data(), before = keys_before_.data()] {
      for (std::size_t i = 0; i < count; ++i) {
        const Word upto = bits[ranks[i] / 64] << (63 - ranks[i] % 64);
        places[i] = (before[ranks[i] / 64] + std::popcount(upto) - 1) | ((upto >> 63) - 1);
      }
    });
  }

 private:
  static std::size_t insert_alone(Word* bits, Word* keys, const Word* ranks, std::size_t count) {
    std::size_t fresh = 0;
    for (std::size_t i = 0; i < count; ++i) {
      const Word rank = ranks[i];
      const Word before = bits[rank >> 6];
      bits[rank >> 6] = before | Word{1} << (rank & 63);
      keys[fresh] = keys[i];
      fresh += (~before >> (rank & 63)) & 1;
    }
    return fresh;
  }

  static std::size_t insert_shared(Word* bits, Word* keys, const Word* ranks, std::size_t count) {
    constexpr std::size_t kAhead = 16;
    // The first pass has no branch, so its cache misses overlap.
    std::array<std::uint16_t, kLargestBatch> absent;
    std::size_t absent_count = 0;
    for (std::size_t i = 0; i < count; ++i) {
      absent[absent_count] = static_cast<std::uint16_t>(i);
      absent_count += (~load(bits[ranks[i] >> 6]) >> (ranks[i] & 63)) & 1;
    }
    std::size_t fresh = 0;
    for (std::size_t i = 0; i < absent_count; ++i) {
      if (i + kAhead < absent_count) __builtin_prefetch(bits + (ranks[absent[i + kAhead]] >> 6), 1);
      const Word rank = ranks[absent[i]];
      const Word bit = Word{1} << (rank & 63);
      keys[fresh] = keys[absent[i]];
      fresh += (platform::atomic_ref(bits[rank >> 6]).fetch_or(bit, std::memory_order_relaxed) & bit) == 0 ? 1 : 0;
    }
    return fresh;
  }

  void list(std::size_t first_cell, std::size_t end_cell, Batcher& batcher) const override {
    std::array<Word, kLargestBatch> keys;
    for (std::size_t first = first_cell; first < end_cell; first += keys.size() / 64) {
      const std::span<const Word> words = cells_.view(first, std::min(keys.size() / 64, end_cell - first));
      for (const Word key : std::span(keys.data(), ranking_.list(words, first, keys.data()))) batcher.add({&key, 1});
    }
  }

  Ranking ranking_;
  /// By word that is not empty.
  PageVector<std::size_t> keys_before_;
};

/// Open addressing for keys of several words. A record is a tag from the key's hash, and the key.
/// A writer claims the tag, writes the key and then marks the tag ready; only a reader with the same hash waits for
/// that.
class WideTable final : public ArrayStore<Word> {
 public:
  WideTable(std::size_t key_words, std::size_t slots)
      : ArrayStore(slots, key_words + 1, key_words), slots_(slots), shift_(64 - bits_for(slots)) {}

  std::size_t capacity() const override { return slots_ / 8 * 6; }

  Inserted insert(Word* keys, std::size_t count, bool /*is_alone*/) override {
    std::size_t fresh = 0;
    for_each_hashed(keys, count, [&](const Word* key, Word hash) {
      if (place(key, hash)) std::memmove(keys + fresh++ * key_words_, key, key_words_ * sizeof(Word));
    });
    return {fresh, 0};
  }

  void locate(const Word* keys, std::size_t count, std::size_t* places) override {
    for_each_hashed(keys, count, [&](const Word* key, Word hash) {
      std::size_t slot = hash >> shift_;
      while (*record(slot) != 0 && !holds(record(slot), key)) slot = (slot + 1) & (slots_ - 1);
      *places++ = *record(slot) != 0 ? slot : kAbsent;
    });
  }

 private:
  static constexpr Word kClaimed = 1;
  static constexpr Word kReady = 2;

  Word* record(std::size_t slot) { return cells_.data() + slot * record_cells_; }

  bool holds(const Word* cells, const Word* key) const {
    return std::equal(key, key + key_words_, cells + 1, [](Word a, Word b) { return a == b; });
  }

  template <class Visit>
  void for_each_hashed(const Word* keys, std::size_t count, Visit visit) {
    constexpr std::size_t kAhead = 12;
    std::array<Word, kLargestBatch> hashes;
    for (std::size_t i = 0; i < count; ++i) hashes[i] = hash_of<Word>({keys + i * key_words_, key_words_});
    for (std::size_t i = 0; i < count; ++i) {
      if (i + kAhead < count) __builtin_prefetch(record(hashes[i + kAhead] >> shift_));
      visit(keys + i * key_words_, hashes[i]);
    }
  }

  bool place(const Word* key, Word hash) {
    const Word claimed = (hash & ~kReady) | kClaimed;
    for (std::size_t slot = hash >> shift_;; slot = (slot + 1) & (slots_ - 1)) {
      Word* const cells = record(slot);
      const platform::atomic_ref tag(cells[0]);
      Word seen = tag.load(std::memory_order_acquire);
      if (seen == 0 && tag.compare_exchange_strong(seen, claimed, std::memory_order_acquire)) {
        std::copy_n(key, key_words_, cells + 1);
        tag.store(claimed | kReady, std::memory_order_release);
        return true;
      }
      for (; seen == claimed; seen = tag.load(std::memory_order_acquire)) std::this_thread::yield();
      if (seen == (claimed | kReady) && holds(cells, key)) return false;
    }
  }

  void list(std::size_t first_cell, std::size_t end_cell, Batcher& batcher) const override {
    for (std::size_t i = first_cell; i < end_cell; i += record_cells_) {
      if (cells_[i] != 0) batcher.add(cells_.view(i + 1, key_words_));
    }
  }

  std::size_t slots_;
  unsigned shift_;
};

}  // namespace

std::unique_ptr<Store> make_store(const KeyLayout& layout, std::size_t keys, double keys_per_tile) {
  const std::size_t slots = std::max(kSmallestTable, std::bit_ceil((keys + 5) / 6 * 8));
  if (layout.words() > 1) return std::make_unique<WideTable>(layout.words(), slots);
  if (Ranking ranking(layout); ranking.size() / 8 <= static_cast<double>(std::max(kFreeBitmapBytes, slots * 8)))
    return std::make_unique<Bitmap>(std::move(ranking));
  // The number of tiles may be an estimate, so they get more room.
  const auto tiles = static_cast<std::size_t>(1.5 * static_cast<double>(keys) / keys_per_tile);
  const bool pays = keys_per_tile >= (slots <= kMostCachedSlots ? kFewestKeysPerCachedTile : kFewestKeysPerTile);
  if (std::unique_ptr<Store> store = pays ? make_tile_table(layout, tiles) : nullptr) return store;
  const unsigned bits = layout.bits_in(0);
  using Narrow = QuotientTable<std::uint32_t>;
  using Wide = QuotientTable<std::uint64_t>;
  // In the order of their sizes.
  const std::size_t fewer = slots >= kFewestThrifty && keys <= slots / 32 * 18 ? slots / 4 * 3 : slots;
  for (const std::size_t count : {fewer, slots}) {
    if (Narrow::View::fit(bits, count)) return std::make_unique<Narrow>(bits, count);
  }
  if (fewer != slots && Wide::View::fit(bits, fewer)) return std::make_unique<Wide>(bits, fewer);
  if (Narrow::View::fit(bits, 2 * slots)) return std::make_unique<Narrow>(bits, 2 * slots);
  return std::make_unique<Wide>(bits, slots);
}

}  // namespace hypersafe::search
