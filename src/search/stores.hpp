#pragma once

#include <functional>
#include <memory>

#include "base/pages.hpp"
#include "search/ranking.hpp"

namespace hypersafe::search {

using KeyConsumer = std::function<void(std::span<Word>)>;

/// An exact set of keys with a fixed capacity. `insert` takes no lock and may run on many threads at once.
class Store {
 public:
  static constexpr std::size_t kLargestBatch = 2048;

  struct Inserted {
    std::size_t fresh = 0;    ///< this many keys were new, and are now at the front of the batch
    std::size_t refused = 0;  ///< this many found no room, and follow them
  };

  virtual ~Store() = default;
  /// `is_alone` promises that no other thread inserts meanwhile.
  virtual Inserted insert(Word* keys, std::size_t count, bool is_alone) = 0;
  virtual std::size_t capacity() const = 0;
  virtual std::size_t bytes() const = 0;

  virtual std::size_t chunks() const = 0;
  /// Hands over the keys of one chunk in batches, while no insert runs. With `is_last`, it also gives their memory
  /// back.
  virtual void list_chunk(std::size_t chunk, const KeyConsumer& consume, bool is_last) = 0;

  /// Appends the keys of about so many of its first records, while no insert runs.
  virtual void list_start(std::size_t records, std::vector<Word>& keys) const = 0;

  /// Does what listing and inserting would, if it knows a faster way into that store. Throws std::bad_alloc.
  virtual bool move_chunk_to(std::size_t /*chunk*/, Store& /*larger*/) { return false; }

  static constexpr std::size_t kAbsent = SIZE_MAX;
  /// Gives each key a place below the number that it returns. They last until the next insert.
  virtual std::size_t assign_places() = 0;
  /// For at most kLargestBatch keys.
  virtual void locate(const Word* keys, std::size_t count, std::size_t* places) = 0;

  /// A bit per rank of its layout, if this store is a bitmap.
  virtual std::span<Word> bitmap() { return {}; }
};

/// The store that holds `keys` keys of this layout best: a bitmap where they are dense, a table of tiles where they
/// are dense in places, and else a hash table.
std::unique_ptr<Store> make_store(const KeyLayout& layout, std::size_t keys, double keys_per_tile = 1);

}  // namespace hypersafe::search
