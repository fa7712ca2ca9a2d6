#include "compose/alternation/antichains.hpp"

#include "base/collections.hpp"

namespace hypersafe::compose {
namespace {

constexpr std::size_t kPartsPerWorker = 8;
/// So many ids in a row belong to one part.
constexpr StateId kRun = 16;

}  // namespace

Antichains::Antichains(const TupleSystem& system, const Subsets& subsets)
    : system_(system),
      subsets_(subsets),
      batches_(system.copies().search_context().workers, system.copies().search_context().budget, {}),
      parts_(std::bit_ceil(kPartsPerWorker * system.copies().search_context().workers.count())),
      dealt_(system.copies().search_context().workers.count(), std::vector<std::vector<Word>>(parts_.size())) {}

void Antichains::Part::admit(std::uint32_t tuple, State set, const Subsets& subsets) {
  const std::uint32_t signature = subsets.signature(set);
  // No member of an antichain includes another, so a set that includes one has made none redundant before.
  for (std::uint32_t* link = &heads[tuple]; *link != kEnd;) {
    Entry& entry = entries[*link];
    if ((entry.signature & ~signature) == 0 && subsets.includes(set, entry.set)) return;
    if ((signature & ~entry.signature) == 0 && subsets.includes(entry.set, set)) {
      const std::uint32_t freed = std::exchange(*link, entry.next);
      entry.next = std::exchange(unused, freed);
    } else {
      link = &entry.next;
    }
  }
  if (unused == kEnd) {
    if (entries.size() > UINT32_MAX) throw std::bad_alloc();
    unused = static_cast<std::uint32_t>(entries.size());
    entries.push_back({0, 0, kEnd});
  }
  const std::uint32_t own = std::exchange(unused, entries[unused].next);
  entries[own] = {set, signature, std::exchange(heads[tuple], own)};
}

bool Antichains::Part::has(std::uint32_t tuple, State set) const {
  std::uint32_t at = heads[tuple];
  while (at != kEnd && entries[at].set != set) at = entries[at].next;
  return at != kEnd;
}

void Antichains::deal_out(const search::Level& level) {
  const std::size_t words = level.key_words();
  const Word last_part = parts_.size() - 1;
  batches_.run(level, [&, first_id = system_.id_field(0)](std::span<const Word> keys, unsigned worker) {
    for (std::size_t i = 0; i < keys.size(); i += words) {
      std::vector<Word>& own = dealt_[worker][first_id.get(&keys[i]) / kRun & last_part];
      for (std::size_t word = 0; word < words; ++word) own.push_back(keys[i + word]);
    }
  });
}

void Antichains::keep_least(std::size_t index, std::vector<Word>& keys) {
  constexpr std::size_t kAhead = 8;
  Part& part = parts_[index];
  const std::size_t words = system_.layout().words();
  std::vector<std::uint32_t> tuples(keys.size() / words);
  std::vector<State> sets(tuples.size());
  system_.state_field().get_all(keys.data(), words, sets.size(), sets.data());
  std::vector<StateId> ids(system_.traces());
  const unsigned part_bits = bits_for(parts_.size());
  for (std::size_t i = 0; i < tuples.size(); ++i) {
    for (std::size_t trace = 0; trace < ids.size(); ++trace)
      ids[trace] = static_cast<StateId>(system_.id_field(trace).get(&keys[i * words]));
    tuples[i] = ids.size() == 1 ? (ids[0] / kRun >> part_bits) * kRun + ids[0] % kRun : part.tuples.intern(ids);
    part.heads.grow_to(std::size_t{tuples[i]} + 1, kEnd);
  }
  for (std::size_t i = 0; i < tuples.size(); ++i) {
    if (i % 256 == 0) system_.copies().search_context().budget.check();
    if (i + 2 * kAhead < tuples.size()) {
      __builtin_prefetch(&part.heads[tuples[i + 2 * kAhead]]);
      __builtin_prefetch(&part.entries[part.heads[tuples[i + kAhead]]]);
    }
    part.admit(tuples[i], sets[i], subsets_);
  }
  std::size_t kept = 0;
  for (std::size_t i = 0; i < tuples.size(); ++i) {
    if (!part.has(tuples[i], sets[i])) continue;
    for (std::size_t word = 0; word < words; ++word) keys[kept++] = keys[i * words + word];
  }
  keys.resize(kept);
}

void Antichains::prune(search::Level& level) {
  constexpr std::size_t kFewKeys = 256;
  deal_out(level);
  const auto prune_part = [&](std::size_t index, unsigned /*worker*/) {
    std::vector<Word>& keys = dealt_[0][index];
    for (std::vector<std::vector<Word>>& others : std::span(dealt_).subspan(1)) {
      append(keys, others[index]);
      others[index].clear();
    }
    if (!keys.empty()) keep_least(index, keys);
  };
  if (level.size() > kFewKeys) system_.copies().search_context().workers.run(parts_.size(), prune_part);
  for (std::size_t index = 0; level.size() <= kFewKeys && index < parts_.size(); ++index) prune_part(index, 0);
  level.reset(level.key_words());
  for (std::vector<Word>& keys : dealt_[0]) {
    level.append(keys);
    keys.clear();
  }
}

}  // namespace hypersafe::compose
