#pragma once

#include <atomic>
#include <shared_mutex>

#include "base/budget.hpp"
#include "search/key_set.hpp"
#include "search/stores.hpp"

namespace hypersafe::search {

/// The keys seen so far. Inserts run without locks in a Store; when it fills, the threads that are inserting move its
/// keys together into a larger one, which is a bitmap once that is no larger than a table.
class VisitedSet final : public KeySet {
 public:
  VisitedSet(const KeyLayout& layout, const Budget& budget);

  /// The keys to expand are those that are new.
  std::size_t insert(Word* keys, std::size_t count) override;
  bool prefers_neighbours() const override { return has_tiles_.load(std::memory_order_relaxed); }

  // No insert may run during the calls below.
  /// Says whether only one thread will insert from now on, which needs no atomic operations.
  void set_alone(bool is_alone) { is_alone_ = is_alone; }
  std::size_t size() const { return size_; }
  std::span<Word> bitmap() { return store_->bitmap(); }
  Store& store() { return *store_; }
  /// Gives the number of threads that can share the `finish_move` which must follow.
  std::size_t start_converting(const KeyLayout& layout);
  void finish_move();
  /// About how many keys share a tile.
  double density() const;
  void reserve(std::size_t keys, double density = 1);
  void for_each_batch(const KeyConsumer& consume);
  /// For keys that were put in the bitmap directly.
  void set_size(std::size_t keys) { size_ = keys; }

 private:
  struct Move {
    std::unique_ptr<Store> from;
    KeyLayout layout;
    std::atomic<std::size_t> next_chunk = 0;
    std::atomic<std::size_t> chunks_left = 0;
    std::atomic<bool> failed = false;
    std::exception_ptr failure;
    std::atomic<bool> failure_is_set = false;
  };

  void start_move(const KeyLayout& layout, std::size_t keys, double density);
  void move_chunk(std::size_t chunk);

  const Budget& budget_;
  KeyLayout layout_;
  bool is_alone_ = false;
  std::atomic<bool> has_tiles_ = false;
  std::shared_mutex replacing_;
  std::unique_ptr<Store> store_;
  std::unique_ptr<Move> move_;
  std::size_t moves_ = 0;
  /// The keys held, plus the whole of each batch that is being inserted.
  std::atomic<std::size_t> size_ = 0;
};

}  // namespace hypersafe::search
