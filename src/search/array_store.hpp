#pragma once

#include <atomic>

#include "platform/atomic_ref.hpp"
#include "search/stores.hpp"

namespace hypersafe::search {

// Relaxed order is enough for a key that fits its slot: the slot carries all that a reader needs.
template <class T>
T load(T& cell) {
  return platform::atomic_ref(cell).load(std::memory_order_relaxed);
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

  std::size_t assign_places() override { return cells_.size() / record_cells_; }

  void list_chunk(std::size_t chunk, const KeyConsumer& consume, bool is_last) override {
    const std::size_t first = chunk * chunk_cells();
    const std::size_t count = std::min(chunk_cells(), cells_.size() - first);
    Batcher batcher(key_words_, consume);
    list(first, first + count, batcher);
    batcher.flush();
    if (is_last) cells_.release(first, count);
  }

  void list_start(std::size_t records, std::vector<Word>& keys) const override {
    const KeyConsumer keep = [&](std::span<Word> batch) { keys.insert(keys.end(), batch.begin(), batch.end()); };
    Batcher batcher(key_words_, keep);
    list(0, std::min(records * record_cells_, cells_.size()), batcher);
    batcher.flush();
  }

 protected:
  ArrayStore(std::size_t records, std::size_t record_cells, std::size_t key_words)
      : cells_(records * record_cells), record_cells_(record_cells), key_words_(key_words) {}

  virtual void list(std::size_t first_cell, std::size_t end_cell, Batcher& batcher) const = 0;

  PageVector<Cell> cells_;
  std::size_t record_cells_;
  std::size_t key_words_;

  std::size_t chunk_cells() const { return kChunkBytes / sizeof(Cell) * record_cells_; }

 private:
  static constexpr std::size_t kChunkBytes = std::size_t{2} << 20;
};

}  // namespace hypersafe::search
