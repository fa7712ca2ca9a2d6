#pragma once

#include <array>
#include <atomic>
#include <memory>
#include <mutex>

#include "base/interner.hpp"
#include "base/layout.hpp"
#include "platform/atomic_ref.hpp"

// Tables that many threads fill and read at once. Reading takes no lock, and what was added never moves. The numbers
// that they give out depend on scheduling.
namespace hypersafe {

/// A reader must have got an index from its writer, as through a SharedMap.
template <class T>
class SharedList {
 public:
  std::size_t size() const { return size_.load(std::memory_order_relaxed); }

  const T& operator[](std::uint32_t index) const {
    const auto [segment, offset] = place_of(index);
    return segments_[segment].load(std::memory_order_acquire)[offset];
  }

  std::uint32_t add(const T& item) {
    const std::size_t index = size_++;
    if (index >= kMostItems) throw std::bad_alloc();
    const auto [segment, offset] = place_of(index);
    if (segments_[segment].load(std::memory_order_acquire) == nullptr) {
      const std::lock_guard lock(mutex_);
      if (memory_[segment].empty()) memory_[segment] = PageVector<T>(kFirstItems << segment);
      segments_[segment].store(memory_[segment].data(), std::memory_order_release);
    }
    segments_[segment].load(std::memory_order_acquire)[offset] = item;
    return static_cast<std::uint32_t>(index);
  }

 private:
  static constexpr std::size_t kFirstItems = 64;
  static constexpr std::size_t kMostItems = INT32_MAX;
  static constexpr std::size_t kSegments = 26;

  /// Each segment is twice as long as the one before.
  static std::pair<std::size_t, std::size_t> place_of(std::size_t index) {
    const std::size_t segment = std::bit_width(index / kFirstItems + 1) - 1;
    return {segment, index + kFirstItems - (kFirstItems << segment)};
  }

  std::array<std::atomic<T*>, kSegments> segments_{};
  std::array<PageVector<T>, kSegments> memory_;
  std::mutex mutex_;
  alignas(64) std::atomic<std::size_t> size_ = 0;
};

/// From words to words below 2^64 - 1. A key may have several values, which `matches` tells apart.
class SharedMap {
 public:
  static constexpr std::size_t kShards = 16;

  template <class Matches>
  std::optional<Word> find(Word key, Matches matches) const {
    const Word hash = scramble(key);
    const Slots* const slots = current_[shard_of(hash)].load(std::memory_order_acquire);
    if (slots == nullptr) return {};
    for (std::size_t i = home_of(hash, *slots);; i = i + 1 == slots->size() ? 0 : i + 1) {
      const Slot& slot = (*slots)[i];
      const Word stored = platform::atomic_ref(const_cast<Word&>(slot.value_plus_one)).load(std::memory_order_acquire);
      if (stored == 0) return {};
      if (slot.hash == hash && matches(stored - 1)) return stored - 1;
    }
  }
  std::optional<Word> find(Word key) const { return find(key, any_value); }
  void prefetch(Word key) const {
    const Word hash = scramble(key);
    const Slots* const slots = current_[shard_of(hash)].load(std::memory_order_acquire);
    if (slots != nullptr) __builtin_prefetch(&(*slots)[home_of(hash, *slots)]);
  }

  /// `make(shard)` gives the value if there is none. No other call for that shard runs meanwhile.
  template <class Make, class Matches = bool (*)(Word)>
  Word find_or_add(Word key, Make make, Matches matches = any_value) {
    if (const std::optional<Word> known = find(key, matches)) return *known;
    const std::size_t shard = shard_of(scramble(key));
    const std::lock_guard lock(shards_[shard].mutex);
    if (const std::optional<Word> known = find(key, matches)) return *known;
    const Word value = make(shard);
    add(shard, {scramble(key), value + 1});
    return value;
  }

  /// Frees the tables that were outgrown. No other call may run meanwhile.
  void tidy();

 private:
  struct Slot {
    Word hash;
    Word value_plus_one;
  };
  using Slots = PageVector<Slot>;
  struct alignas(64) Shard {
    std::mutex mutex;
    std::size_t size = 0;
    /// The last is in use. A reader may still be in an earlier one, where it only misses what is newer.
    std::vector<std::unique_ptr<Slots>> tables;
  };

  static bool any_value(Word /*value*/) { return true; }
  /// A permutation, so equal hashes mean equal keys.
  static Word scramble(Word key) {
    const Word half = key * 0x9E3779B97F4A7C15ULL;
    return (half ^ half >> 32) * 0xD6E8FEB86659FD93ULL;
  }
  static std::size_t shard_of(Word hash) { return hash / (~Word{0} / kShards + 1); }
  static std::size_t home_of(Word hash, const Slots& slots) { return (hash * kShards >> 32) * slots.size() >> 32; }
  static void place(Slots& slots, Slot slot);
  void add(std::size_t shard, Slot slot);

  std::array<std::atomic<const Slots*>, kShards> current_{};
  std::array<Shard, kShards> shards_;
};

/// Numbers distinct sequences densely.
class SharedInterner {
 public:
  using Sequence = std::span<const std::uint32_t>;

  std::size_t size() const { return records_.size(); }
  Sequence operator[](std::uint32_t id) const {
    const std::uint32_t* const record = records_[id];
    return {record + 1, record[0]};
  }
  std::uint32_t intern(Sequence sequence);
  /// No other call may run meanwhile.
  void tidy() { ids_.tidy(); }

 private:
  struct alignas(64) Arena {
    std::vector<PageVector<std::uint32_t>> blocks;
    std::size_t used = 0;
  };

  static const std::uint32_t* store(Sequence sequence, Arena& arena);

  SharedMap ids_;
  /// Each is a length and the items.
  SharedList<const std::uint32_t*> records_;
  std::array<Arena, SharedMap::kShards> arenas_;
};

}  // namespace hypersafe
