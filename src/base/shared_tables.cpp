#include "base/shared_tables.hpp"
#include "base/collections.hpp"
#include "platform/atomic_ref.hpp"

namespace hypersafe {

void SharedMap::place(Slots& slots, Slot slot) {
  for (std::size_t i = home_of(slot.hash, slots);; i = i + 1 == slots.size() ? 0 : i + 1) {
    Slot& own = slots[i];
    if (own.value_plus_one != 0) continue;
    own.hash = slot.hash;
    platform::atomic_ref(own.value_plus_one).store(slot.value_plus_one, std::memory_order_release);
    return;
  }
}

void SharedMap::add(std::size_t shard, Slot slot) {
  constexpr std::size_t kFirstSlots = 16;
  constexpr std::size_t kMostDoubled = 1 << 17;
  auto& [mutex, size, tables] = shards_[shard];
  if (tables.empty() || size * 16 >= tables.back()->size() * 11) {
    const std::size_t slots = tables.empty() ? kFirstSlots : tables.back()->size();
    const std::size_t added = slots <= kMostDoubled ? slots : std::bit_floor(slots) / 2;
    if (slots + added > UINT32_MAX) throw std::bad_alloc();
    auto larger = std::make_unique<Slots>(slots + added);
    for (std::size_t i = 0; !tables.empty() && i < tables.back()->size(); ++i) {
      if ((*tables.back())[i].value_plus_one != 0) place(*larger, (*tables.back())[i]);
    }
    tables.push_back(std::move(larger));
    current_[shard].store(tables.back().get(), std::memory_order_release);
  }
  place(*tables.back(), slot);
  ++size;
}

void SharedMap::tidy() {
  for (Shard& shard : shards_) {
    if (shard.tables.size() > 1) shard.tables.erase(shard.tables.begin(), shard.tables.end() - 1);
  }
}

const std::uint32_t* SharedInterner::store(Sequence sequence, Arena& arena) {
  constexpr std::size_t kFirstBlock = 256;
  constexpr std::size_t kLargestBlock = std::size_t{1} << 19;
  const std::size_t last_block = arena.blocks.empty() ? 0 : arena.blocks.back().size();
  if (arena.used + sequence.size() + 1 > last_block) {
    arena.blocks.emplace_back(std::max(std::clamp(2 * last_block, kFirstBlock, kLargestBlock), sequence.size() + 1));
    arena.used = 0;
  }
  std::uint32_t* const record = arena.blocks.back().data() + arena.used;
  arena.used += sequence.size() + 1;
  record[0] = static_cast<std::uint32_t>(sequence.size());
  std::copy(sequence.begin(), sequence.end(), record + 1);
  return record;
}

std::uint32_t SharedInterner::intern(Sequence sequence) {
  const auto make = [&](std::size_t shard) { return records_.add(store(sequence, arenas_[shard])); };
  const auto matches = [&](Word id) { return are_equal((*this)[static_cast<std::uint32_t>(id)], sequence); };
  return static_cast<std::uint32_t>(ids_.find_or_add(hash_of(sequence), make, matches));
}

}  // namespace hypersafe
