#include "search/stores.hpp"

#include <array>
#include <atomic>
#include <cstring>
#include <thread>

#include "base/interner.hpp"

namespace hypersafe::search {
namespace {

constexpr std::size_t kChunkBytes = std::size_t{2} << 20;
constexpr std::size_t kSmallestTable = std::size_t{1} << 14;
constexpr std::size_t kFreeBitmapBytes = std::size_t{8} << 20;

// Relaxed order is enough for a key that fits its slot: the slot carries all that a reader needs.
template <class T>
T load(T& cell) {
  return std::atomic_ref(cell).load(std::memory_order_relaxed);
}

/// Gathers keys for a consumer.
class Batcher {
 public:
  Batcher(std::size_t words, const KeyConsumer& consume) : full_(words * Store::kLargestBatch), consume_(consume) {}

  void add(std::span<const Word> key) {
    for (const Word word : key) keys_.push_back(word);
    if (keys_.size() == full_) flush();
  }
  void flush() {
    if (!keys_.empty()) consume_(keys_);
    keys_.clear();
  }

 private:
  std::size_t full_;
  const KeyConsumer& consume_;
  std::vector<Word> keys_;
};

/// A store over one array, which it lists in chunks of whole records.
template <class Cell>
class ArrayStore : public Store {
 public:
  std::size_t bytes() const override { return cells_.size() * sizeof(Cell); }
  std::size_t chunks() const override { return (cells_.size() + chunk_cells() - 1) / chunk_cells(); }

  void list_chunk(std::size_t chunk, const KeyConsumer& consume, bool is_last) override {
    const std::size_t first = chunk * chunk_cells();
    const std::size_t count = std::min(chunk_cells(), cells_.size() - first);
    Batcher batcher(key_words_, consume);
    list(first, first + count, batcher);
    batcher.flush();
    if (is_last) cells_.release(first, count);
  }

 protected:
  ArrayStore(std::size_t records, std::size_t record_cells, std::size_t key_words)
      : cells_(records * record_cells), record_cells_(record_cells), key_words_(key_words) {}

  virtual void list(std::size_t first_cell, std::size_t end_cell, Batcher& batcher) const = 0;

  PageVector<Cell> cells_;
  std::size_t record_cells_;
  std::size_t key_words_;

 private:
  std::size_t chunk_cells() const { return kChunkBytes / sizeof(Cell) * record_cells_; }
};

class Bitmap final : public ArrayStore<Word> {
 public:
  explicit Bitmap(unsigned key_bits) : ArrayStore((low_mask(key_bits) >> 6) + 1, 1, 1) {}

  std::size_t capacity() const override { return SIZE_MAX; }
  std::span<Word> bitmap() override { return {cells_.data(), cells_.size()}; }

  Inserted insert(Word* keys, std::size_t count) override {
    Word* const bits = cells_.data();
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
    return {fresh, 0};
  }

 private:
  void list(std::size_t first_cell, std::size_t end_cell, Batcher& batcher) const override {
    for (std::size_t i = first_cell; i < end_cell; ++i) {
      for (Word rest = cells_[i]; rest != 0; rest &= rest - 1) batcher.add(std::array{i * 64 + std::countr_zero(rest)});
    }
  }
};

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
        scramble_(key_bits),
        rest_bits_(key_bits - bits_for(slots / kBucket)),
        bucket_mask_(slots / kBucket - 1) {}

  std::size_t capacity() const override { return this->cells_.size() / 8 * 6; }

  Store::Inserted insert(Word* keys, std::size_t count) override {
    constexpr std::size_t kAhead = 24;
    std::array<Word, Store::kLargestBatch + kAhead> hashes;
    for (std::size_t i = 0; i < count; ++i) hashes[i] = scramble_(keys[i]);
    std::fill_n(hashes.begin() + static_cast<std::ptrdiff_t>(count), kAhead, 0);
    for (std::size_t i = 0; i < kAhead; ++i) __builtin_prefetch(bucket(hashes[i] >> rest_bits_));

    // Most keys are already in their first bucket; this pass drops them without a branch.
    std::size_t unsettled = 0;
    for (std::size_t i = 0; i < count; ++i) {
      __builtin_prefetch(bucket(hashes[i + kAhead] >> rest_bits_));
      const Word hash = hashes[i];
      keys[unsettled] = keys[i];
      hashes[unsettled] = hash;
      unsettled += holds(bucket(hash >> rest_bits_), entry(hash, 0)) ? 0 : 1;
    }
    Store::Inserted inserted;
    for (std::size_t i = 0; i < unsettled; ++i) {
      const Placed placed = place(hashes[i]);
      if (placed == Placed::NoRoom) {
        inserted.refused = unsettled - i;
        std::memmove(keys + inserted.fresh, keys + i, inserted.refused * sizeof(Word));
        break;
      }
      keys[inserted.fresh] = keys[i];
      inserted.fresh += placed == Placed::New ? 1 : 0;
    }
    return inserted;
  }

 private:
  enum class Placed { New, Known, NoRoom };

  Slot* bucket(Word index) { return this->cells_.data() + index * kBucket; }
  Slot entry(Word hash, Word distance) const {
    return static_cast<Slot>((hash & low_mask(rest_bits_)) << kDistanceBits | (distance + 1));
  }

  static bool holds(Slot* slots, Slot wanted) {
    bool found = false;
    for (std::size_t i = 0; i < kBucket; ++i) found |= load(slots[i]) == wanted;
    return found;
  }

  // Slots fill in order and never change, so two threads with one key meet at the same slot.
  Placed place(Word hash) {
    for (Word distance = 0; distance < low_mask(kDistanceBits); ++distance) {
      Slot* const slots = bucket(((hash >> rest_bits_) + distance) & bucket_mask_);
      const Slot wanted = entry(hash, distance);
      std::size_t filled = 0;
      for (std::size_t i = 0; i < kBucket; ++i) filled += load(slots[i]) != 0 ? 1 : 0;
      if (holds(slots, wanted)) return Placed::Known;
      for (; filled < kBucket; ++filled) {
        Slot seen = 0;
        if (std::atomic_ref(slots[filled]).compare_exchange_strong(seen, wanted, std::memory_order_relaxed)) {
          return Placed::New;
        }
        if (seen == wanted) return Placed::Known;
      }
    }
    return Placed::NoRoom;
  }

  void list(std::size_t first_cell, std::size_t end_cell, Batcher& batcher) const override {
    for (std::size_t i = first_cell; i < end_cell; ++i) {
      const Word slot = this->cells_[i];
      if (slot == 0) continue;
      const Word home = (i / kBucket - ((slot & low_mask(kDistanceBits)) - 1)) & bucket_mask_;
      batcher.add(std::array{scramble_.undo(home << rest_bits_ | slot >> kDistanceBits)});
    }
  }

  Scrambler scramble_;
  unsigned rest_bits_;
  Word bucket_mask_;
};

/// Open addressing for keys of several words. A record is a tag from the key's hash, and the key.
/// A writer claims the tag, writes the key and then marks the tag ready; only a reader with the same hash waits for
/// that.
class WideTable final : public ArrayStore<Word> {
 public:
  WideTable(std::size_t key_words, std::size_t slots)
      : ArrayStore(slots, key_words + 1, key_words), slots_(slots), shift_(64 - bits_for(slots)) {}

  std::size_t capacity() const override { return slots_ / 8 * 6; }

  Inserted insert(Word* keys, std::size_t count) override {
    constexpr std::size_t kAhead = 12;
    std::array<Word, kLargestBatch> hashes;
    for (std::size_t i = 0; i < count; ++i) hashes[i] = hash_of<Word>({keys + i * key_words_, key_words_});
    std::size_t fresh = 0;
    for (std::size_t i = 0; i < count; ++i) {
      if (i + kAhead < count) __builtin_prefetch(record(hashes[i + kAhead] >> shift_));
      const Word* key = keys + i * key_words_;
      if (place(key, hashes[i])) std::memmove(keys + fresh++ * key_words_, key, key_words_ * sizeof(Word));
    }
    return {fresh, 0};
  }

 private:
  static constexpr Word kClaimed = 1;
  static constexpr Word kReady = 2;

  Word* record(std::size_t slot) { return cells_.data() + slot * record_cells_; }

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
      const auto same = [](Word a, Word b) { return a == b; };
      if (seen == (claimed | kReady) && std::equal(key, key + key_words_, cells + 1, same)) return false;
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

std::unique_ptr<Store> make_store(const Layout& layout, std::size_t keys) {
  const std::size_t slots = std::max(kSmallestTable, std::bit_ceil((keys + 5) / 6 * 8));
  if (layout.words() > 1) return std::make_unique<WideTable>(layout.words(), slots);
  const unsigned bits = layout.bits_in(0);
  if ((low_mask(bits) >> 3) < std::max(kFreeBitmapBytes, slots * 8)) return std::make_unique<Bitmap>(bits);
  if (QuotientTable<std::uint32_t>::fits(bits, slots))
    return std::make_unique<QuotientTable<std::uint32_t>>(bits, slots);
  return std::make_unique<QuotientTable<std::uint64_t>>(bits, slots);
}

}  // namespace hypersafe::search
