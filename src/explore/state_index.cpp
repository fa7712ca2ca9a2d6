#include "explore/state_index.hpp"

#include <atomic>
#include "platform/atomic_ref.hpp"

namespace hypersafe::explore {
namespace {

// A direct index is taken once it has few slots, or not many more than a table would.
constexpr std::size_t kFewSlots = 1 << 14;
constexpr std::size_t kCachedSlots = 1 << 23;

}  // namespace

void StateIndex::grow(std::size_t states, Workers& workers) {
  constexpr std::size_t kAhead = 16;
  constexpr std::size_t kPart = 1 << 15;
  const std::size_t slots = std::bit_ceil(std::max<std::size_t>(states * 2 + 1, 64));
  is_direct_ = direct_slots_ <= std::max({kFewSlots, std::min(kCachedSlots, slots * 32), slots * 4});
  slots_ = {};
  slots_ = PageVector<std::uint32_t>(is_direct_ ? direct_slots_ : slots);
  workers.run((size() + kPart - 1) / kPart, [&](std::size_t part, unsigned /*worker*/) {
    const auto end = static_cast<StateId>(std::min(size(), (part + 1) * kPart));
    for (auto id = static_cast<StateId>(part * kPart); id < end; ++id) {
      if (id + kAhead < end) prefetch((*this)[id + kAhead]);
      std::size_t i = home((*this)[id]);
      for (std::uint32_t seen = 0; !platform::atomic_ref(slots_[i]).compare_exchange_strong(seen, id + 1); seen = 0)
        i = (i + 1) & (slots_.size() - 1);
    }
  });
}

}  // namespace hypersafe::explore
