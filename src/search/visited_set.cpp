#include "search/visited_set.hpp"

#include <mutex>
#include <thread>

#include "search/tile_table.hpp"

namespace hypersafe::search {

namespace {

constexpr std::size_t kLargestQuadrupled = std::size_t{4} << 20;

}  // namespace

VisitedSet::VisitedSet(const KeyLayout& layout, const Budget& budget)
    : budget_(budget), layout_(layout), store_(make_store(layout, 0)) {}

std::size_t VisitedSet::insert(Word* keys, std::size_t count) {
  std::size_t fresh = 0;
  while (count != 0) {
    std::size_t moves = 0;
    {
      const std::shared_lock lock(replacing_);
      finish_move();
      moves = moves_;
      Store::Inserted inserted{0, count};
      if (size_.fetch_add(count) + count <= store_->capacity())
        inserted = store_->insert(keys + fresh * layout_.words(), count, is_alone_);
      size_ -= count - inserted.fresh;
      fresh += inserted.fresh;
      count = inserted.refused;
    }
    if (count == 0) break;
    const std::unique_lock lock(replacing_);
    if (moves_ != moves) continue;
    const std::size_t full = has_tiles_ ? size_.load() : store_->capacity();
    start_move(layout_, store_->bytes() < kLargestQuadrupled ? 4 * full : full + 1, density());
  }
  return fresh;
}

std::size_t VisitedSet::start_converting(const KeyLayout& layout) {
  finish_move();
  if (layout.has_fields_of(layout_) && (bitmap().empty() || Ranking(layout) == Ranking(layout_))) {
    layout_ = layout;
    return 0;
  }
  start_move(layout, size_ + size_ / 4, density());
  is_alone_ = move_->chunks_left == 1;
  return move_->chunks_left;
}

void VisitedSet::for_each_batch(const KeyConsumer& consume) {
  for (std::size_t chunk = 0; chunk < store_->chunks(); ++chunk) store_->list_chunk(chunk, consume, false);
}

double VisitedSet::density() const {
  constexpr std::size_t kFewKeys = 1 << 15;
  return size_ < kFewKeys ? 1 : keys_per_tile(*store_, layout_);
}

void VisitedSet::reserve(std::size_t keys, double density) {
  start_move(layout_, keys, density);
  finish_move();
}

void VisitedSet::start_move(const KeyLayout& layout, std::size_t keys, double density) {
  std::unique_ptr<Store> larger = make_store(layout, keys, density);
  // Tables keep their keys in hash order, so the old one is given back as fast as the new one is touched.
  const bool is_in_order = layout == layout_ && larger->bitmap().empty() && has_tiles(*larger) == has_tiles_;
  budget_.reserve(larger->bytes() - std::min(larger->bytes(), is_in_order ? store_->bytes() : 0));
  ++moves_;
  move_ = std::make_unique<Move>();
  move_->layout = layout_;
  if (layout != layout_) layout_ = layout;
  move_->from = std::exchange(store_, std::move(larger));
  move_->chunks_left = move_->from->chunks();
  has_tiles_ = has_tiles(*store_);
}

void VisitedSet::move_chunk(std::size_t chunk) {
  // The other workers wait for this one on their cores, so it must not give up its own.
  budget_.check_limits();
  const KeyLayout& old_layout = move_->layout;
  const bool is_converted = !old_layout.has_fields_of(layout_);
  if (!is_converted && move_->from->move_chunk_to(chunk, *store_)) return;
  std::vector<Word> converted(is_converted ? Store::kLargestBatch * layout_.words() : 0);
  const auto move_keys = [&](std::span<Word> keys) {
    const std::size_t count = keys.size() / old_layout.words();
    if (is_converted) layout_.convert(old_layout, keys, converted.data());
    if (store_->insert(is_converted ? converted.data() : keys.data(), count, is_alone_).refused != 0)
      throw std::bad_alloc();
  };
  move_->from->list_chunk(chunk, move_keys, true);
}

// No thread gets past this while a key is still on its way, and none at all if a key was lost.
void VisitedSet::finish_move() {
  if (!move_) return;
  while (move_->chunks_left != 0) {
    if (move_->failure_is_set) std::rethrow_exception(move_->failure);
    const std::size_t chunk = move_->next_chunk++;
    if (chunk >= move_->from->chunks()) {
      std::this_thread::yield();
      continue;
    }
    try {
      move_chunk(chunk);
      --move_->chunks_left;
    } catch (...) {
      if (!move_->failed.exchange(true)) {
        move_->failure = std::current_exception();
        move_->failure_is_set = true;
      }
      throw;
    }
  }
}

}  // namespace hypersafe::search
