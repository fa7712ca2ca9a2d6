#include "search/tile_table.hpp"

#include "base/vectors.hpp"
#include "platform/atomic_ref.hpp"
#include "search/buckets.hpp"

namespace hypersafe::search {
namespace {

constexpr unsigned kTileBits = 5;

/// Splits a key into its tile and its place there.
class Tiling {
 public:
  // The last field is the monitor's.
  explicit Tiling(const KeyLayout& layout)
      : across_(layout.size() > 2 && layout[0].bits() >= 3 && layout[1].bits() >= 2 ? 3 : kTileBits),
        row_bits_(across_ == kTileBits ? kTileBits : layout[0].bits()) {}

  Word tile_of(Word key) const {
    return (key >> row_bits_ >> (kTileBits - across_)) << (row_bits_ - across_) |
           (key & low_mask(row_bits_)) >> across_;
  }
  Word place_of(Word key) const {
    return ((key >> row_bits_ << across_) | (key & low_mask(across_))) & low_mask(kTileBits);
  }
  /// A key is the corner of its tile plus the offset of its place.
  Word corner_of(Word tile) const {
    return (tile >> (row_bits_ - across_)) << (kTileBits - across_) << row_bits_ |
           (tile & low_mask(row_bits_ - across_)) << across_;
  }
  Word offset_of(Word place) const { return (place >> across_) << row_bits_ | (place & low_mask(across_)); }
  bool operator==(const Tiling&) const = default;

 private:
  unsigned across_;
  unsigned row_bits_;
};

/// A cache line has the slots of a bucket, and then their bitmaps.
class TileTable final : public ArrayStore<std::uint32_t> {
 public:
  using View = Buckets<std::uint32_t, 16>;

  TileTable(const KeyLayout& layout, std::size_t slots)
      : ArrayStore(View::cells_for(slots), 1, 1),
        tiling_(layout),
        tile_bits_(layout.bits_in(0) - kTileBits),
        slots_(slots),
        view_(cells_.data(), tile_bits_, slots) {
    for (std::size_t place = 0; place < offsets_.size(); ++place) offsets_[place] = tiling_.offset_of(place);
  }

  std::size_t capacity() const override { return SIZE_MAX; }
  double keys_per_tile() const { return static_cast<double>(keys_ + 1) / static_cast<double>(tiles_ + 1); }

  Inserted insert(Word* keys, std::size_t count, bool is_alone) override {
    if (count == 0 || tiles_.load(std::memory_order_relaxed) > slots_ / 8 * 6) return {0, count};
    Inserted inserted;
    std::size_t tiles = 0;
    with_best_vectors([&] {
      Groups groups;
      groups.gather(keys, count, tiling_, Scrambler(tile_bits_));
      inserted = insert_groups(view_, groups, keys, is_alone, tiles);
    });
    tiles_ += tiles;
    keys_ += inserted.fresh;
    return inserted;
  }

  bool move_chunk_to(std::size_t chunk, Store& larger) override {
    auto* const other = dynamic_cast<TileTable*>(&larger);
    if (other == nullptr || other->tile_bits_ != tile_bits_ || other->tiling_ != tiling_) return false;
    const std::size_t first = chunk * chunk_cells();
    const std::size_t end = std::min(first + chunk_cells(), cells_.size());
    std::size_t tiles = 0;
    std::size_t keys = 0;
    for_each_tile(first, end, [&](std::size_t cell) {
      std::uint32_t* const slot = other->view_.place(view_.hash_at(cell), false).second;
      if (slot == nullptr) throw std::bad_alloc();
      slot[View::kSlots] = cells_[cell + View::kSlots];
      ++tiles;
      keys += std::popcount(slot[View::kSlots]);
    });
    other->tiles_ += tiles;
    other->keys_ += keys;
    cells_.release(first, end - first);
    return true;
  }

  std::size_t assign_places() override {
    keys_before_ = PageVector<std::size_t>(cells_.size() / 2);
    std::size_t keys = 0;
    for_each_tile(0, cells_.size(), [&](std::size_t cell) {
      keys_before_[slot_of(cell)] = std::exchange(keys, keys + std::popcount(cells_[cell + View::kSlots]));
    });
    return keys;
  }

  void locate(const Word* keys, std::size_t count, std::size_t* places) override {
    with_best_vectors([&, view = view_, tiling = tiling_, scramble = Scrambler(tile_bits_)] {
      std::array<Word, kLargestBatch> hashes;
      for (std::size_t i = 0; i < count; ++i)
        __builtin_prefetch(view.home(hashes[i] = scramble(tiling.tile_of(keys[i]))));
      for (std::size_t i = 0; i < count; ++i) {
        const std::size_t cell = view.find(hashes[i]);
        const std::uint32_t upto =
            cell == kAbsent ? 0 : view.cells[cell + View::kSlots] << (31 - tiling.place_of(keys[i]));
        places[i] = upto >> 31 == 0 ? kAbsent : keys_before_[slot_of(cell)] + std::popcount(upto) - 1;
      }
    });
  }

 private:
  static std::size_t slot_of(std::size_t cell) { return cell / 16 * View::kSlots + cell % View::kSlots; }

  template <class Visit>
  void for_each_tile(std::size_t first_cell, std::size_t end_cell, Visit visit) const {
    for (std::size_t line = first_cell; line < end_cell; line += 16) {
      for (std::size_t cell = line, end = line + View::filled(view_.cells + line); cell < end; ++cell) visit(cell);
    }
  }

  /// Keys that follow one another in the same tile go in together.
  struct Groups {
    static constexpr std::size_t kAhead = 32;

    std::size_t size = 0;
    /// A key of each, with its place taken out.
    std::array<Word, kLargestBatch> corners;
    std::array<std::uint32_t, kLargestBatch> members;
    std::array<Word, kLargestBatch + kAhead> hashes;

    void gather(const Word* keys, std::size_t count, Tiling tiling, Scrambler scramble) {
      const Word outside = ~tiling.offset_of(low_mask(kTileBits));
      std::array<std::uint32_t, kLargestBatch> bits;
      for (std::size_t i = 0; i < count; ++i) bits[i] = 1U << static_cast<std::uint32_t>(tiling.place_of(keys[i]));
      std::size_t last = SIZE_MAX;
      Word corner = ~Word{0};
      std::uint32_t gathered = 0;
      for (std::size_t i = 0; i < count; ++i) {
        const std::uint32_t is_new = (keys[i] & outside) != corner ? 1 : 0;
        corner = keys[i] & outside;
        last += is_new;
        gathered = (gathered & (is_new - 1)) | bits[i];
        corners[last] = corner;
        members[last] = gathered;
      }
      size = last + 1;
      for (std::size_t i = 0; i <= last; ++i) hashes[i] = scramble(tiling.tile_of(corners[i]));
      std::fill_n(&hashes[size], kAhead, 0);
    }
  };

  Word* write_keys(Word corner, std::uint32_t members, Word* keys) const {
    for (; members != 0; members &= members - 1) *keys++ = corner | offsets_[std::countr_zero(members)];
    return keys;
  }

  Inserted insert_groups(View view, const Groups& groups, Word* keys, bool is_alone, std::size_t& tiles) const {
    for (std::size_t i = 0; i < Groups::kAhead; ++i) __builtin_prefetch(view.home(groups.hashes[i]));
    // Most keys are already in their first bucket; this pass drops them without a branch.
    std::array<std::uint16_t, kLargestBatch> unsettled;
    std::size_t count = 0;
    for (std::size_t i = 0, size = groups.size; i < size; ++i) {
      __builtin_prefetch(view.home(groups.hashes[i + Groups::kAhead]));
      std::uint32_t* const home = view.home(groups.hashes[i]);
      const unsigned found = matching_slots(home, view.entry(groups.hashes[i], 0));
      const std::uint32_t held = load(home[View::kSlots + std::countr_zero(found | 1U << (View::kSlots - 1))]);
      unsettled[count] = static_cast<std::uint16_t>(i);
      count += static_cast<std::size_t>(found == 0) | static_cast<std::size_t>((groups.members[i] & ~held) != 0);
    }
    Word* fresh = keys;
    for (std::size_t done = 0; done < count; ++done) {
      const std::size_t i = unsettled[done];
      const auto [placed, slot] = view.place(groups.hashes[i], is_alone);
      if (placed == Placed::NoRoom) {
        Word* refused = fresh;
        for (const std::size_t left : std::span(unsettled).subspan(done, count - done))
          refused = write_keys(groups.corners[left], groups.members[left], refused);
        return {static_cast<std::size_t>(fresh - keys), static_cast<std::size_t>(refused - fresh)};
      }
      tiles += placed == Placed::New ? 1 : 0;
      const platform::atomic_ref held(slot[View::kSlots]);
      std::uint32_t before = held.load(std::memory_order_relaxed);
      if ((groups.members[i] & ~before) == 0) continue;
      if (is_alone) held.store(before | groups.members[i], std::memory_order_relaxed);
      if (!is_alone) before = held.fetch_or(groups.members[i], std::memory_order_relaxed);
      fresh = write_keys(groups.corners[i], groups.members[i] & ~before, fresh);
    }
    return {static_cast<std::size_t>(fresh - keys), 0};
  }

  void list(std::size_t first_cell, std::size_t end_cell, Batcher& batcher) const override {
    const Scrambler scramble(tile_bits_);
    for_each_tile(first_cell, end_cell, [&](std::size_t cell) {
      const Word corner = tiling_.corner_of(scramble.undo(view_.hash_at(cell)));
      for (std::uint32_t rest = cells_[cell + View::kSlots]; rest != 0; rest &= rest - 1)
        batcher.add(std::array{corner | offsets_[std::countr_zero(rest)]});
    });
  }

  Tiling tiling_;
  std::array<Word, 1 << kTileBits> offsets_{};
  unsigned tile_bits_;
  std::size_t slots_;
  View view_;
  /// By slot.
  PageVector<std::size_t> keys_before_;
  alignas(64) std::atomic<std::size_t> tiles_ = 0;
  std::atomic<std::size_t> keys_ = 0;
};

}  // namespace

// A table lists its keys in the order of their hashes, so the first are a fair sample. A key with n in its tile stands
// for an nth of a tile.
double keys_per_tile(Store& table, const KeyLayout& layout) {
  constexpr std::size_t kSample = 1024;
  if (const auto* const tiles = dynamic_cast<const TileTable*>(&table)) return tiles->keys_per_tile();
  if (layout.words() > 1 || !table.bitmap().empty()) return 1;
  std::vector<Word> sample;
  table.list_start(kSample, sample);
  const Tiling tiling(layout);
  double tiles = 1;
  for (const Word key : sample) {
    std::array<Word, 1 << kTileBits> mates;
    std::array<std::size_t, mates.size()> places;
    for (std::size_t place = 0; place < mates.size(); ++place)
      mates[place] = tiling.corner_of(tiling.tile_of(key)) | tiling.offset_of(place);
    table.locate(mates.data(), mates.size(), places.data());
    tiles += 1 / static_cast<double>(mates.size() - std::count(places.begin(), places.end(), Store::kAbsent));
  }
  return static_cast<double>(sample.size() + 1) / tiles;
}

bool has_tiles(const Store& store) { return dynamic_cast<const TileTable*>(&store) != nullptr; }

std::unique_ptr<Store> make_tile_table(const KeyLayout& layout, std::size_t tiles) {
  constexpr std::size_t kFewestSlots = 1 << 16;
  const std::size_t slots = std::max(kFewestSlots, std::bit_ceil((tiles + 5) / 6 * 8));
  if (!TileTable::View::fit(layout.bits_in(0) - kTileBits, slots)) return nullptr;
  return std::make_unique<TileTable>(layout, slots);
}

}  // namespace hypersafe::search
