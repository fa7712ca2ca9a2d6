#include "search/stores.hpp"

#include <array>
#include <atomic>
#include <cstring>
#include <thread>

#include "base/interner.hpp"
#include "search/quotient_table.hpp"

namespace hypersafe::search {
namespace {

constexpr std::size_t kSmallestTable = std::size_t{1} << 14;
constexpr std::size_t kFreeBitmapBytes = std::size_t{8} << 20;

class Bitmap final : public ArrayStore<Word> {
 public:
  explicit Bitmap(Word last_key) : ArrayStore(last_key / 64 + 1, 1, 1) {}

  std::size_t capacity() const override { return SIZE_MAX; }
  std::span<Word> bitmap() override { return {cells_.data(), cells_.size()}; }

  Inserted insert(Word* keys, std::size_t count, bool is_alone) override {
    std::size_t fresh = 0;
    with_best_vectors([&] {
      fresh = is_alone ? insert_alone(cells_.data(), keys, count) : insert_shared(cells_.data(), keys, count);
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
    with_best_vectors([=, bits = cells_.data(), before = keys_before_.data()] {
      for (std::size_t i = 0; i < count; ++i) {
        const Word upto = bits[keys[i] / 64] << (63 - keys[i] % 64);
        places[i] = (before[keys[i] / 64] + std::popcount(upto) - 1) | ((upto >> 63) - 1);
      }
    });
  }

 private:
  static std::size_t insert_alone(Word* bits, Word* keys, std::size_t count) {
    std::size_t fresh = 0;
    for (std::size_t i = 0; i < count; ++i) {
      const Word key = keys[i];
      const Word before = bits[key >> 6];
      bits[key >> 6] = before | Word{1} << (key & 63);
      keys[fresh] = key;
      fresh += (~before >> (key & 63)) & 1;
    }
    return fresh;
  }

  static std::size_t insert_shared(Word* bits, Word* keys, std::size_t count) {
    // The first pass has no branch, so its cache misses overlap.
    std::size_t absent = 0;
    for (std::size_t i = 0; i < count; ++i) {
      const Word key = keys[i];
      keys[absent] = key;
      absent += (~load(bits[key >> 6]) >> (key & 63)) & 1;
    }
    std::size_t fresh = 0;
    for (std::size_t i = 0; i < absent; ++i) {
      const Word key = keys[i];
      const Word bit = Word{1} << (key & 63);
      keys[fresh] = key;
      fresh += (std::atomic_ref(bits[key >> 6]).fetch_or(bit, std::memory_order_relaxed) & bit) == 0 ? 1 : 0;
    }
    return fresh;
  }

  void list(std::size_t first_cell, std::size_t end_cell, Batcher& batcher) const override {
    for (std::size_t i = first_cell; i < end_cell; ++i) {
      for (Word rest = cells_[i]; rest != 0; rest &= rest - 1) batcher.add(std::array{i * 64 + std::countr_zero(rest)});
    }
  }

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
      const std::atomic_ref tag(cells[0]);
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

std::unique_ptr<Store> make_store(const KeyLayout& layout, std::size_t keys) {
  const std::size_t slots = std::max(kSmallestTable, std::bit_ceil((keys + 5) / 6 * 8));
  if (layout.words() > 1) return std::make_unique<WideTable>(layout.words(), slots);
  if (layout.last_in(0) / 8 < std::max(kFreeBitmapBytes, slots * 8)) return std::make_unique<Bitmap>(layout.last_in(0));
  const auto bits = static_cast<unsigned>(std::bit_width(layout.last_in(0)));
  if (QuotientTable<std::uint32_t>::fits(bits, slots))
    return std::make_unique<QuotientTable<std::uint32_t>>(bits, slots);
  return std::make_unique<QuotientTable<std::uint64_t>>(bits, slots);
}

}  // namespace hypersafe::search
