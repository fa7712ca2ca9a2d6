#include "search/outbox.hpp"

#include <array>

#include "base/collections.hpp"
#include "base/vectors.hpp"
#include "search/stores.hpp"

namespace hypersafe::search {

// The owner depends on the values of the fields, not on their layout, so a new one moves no key to another rank.
std::size_t Outbox::sort_out(const KeyLayout& layout, Word* keys, std::size_t count) {
  const std::size_t words = layout.words();
  std::array<std::uint32_t, Store::kLargestBatch> owners;
  with_best_vectors([&, count, ranks = static_cast<std::uint32_t>(by_owner_.size())] {
    std::fill_n(owners.begin(), count, 0);
    std::array<std::uint32_t, Store::kLargestBatch> values;
    for (std::size_t i = 0; i < layout.size(); ++i) {
      const KeyLayout::Field& field = layout[i];
      // Keys with close ids stay together, so that a rank's tiles are as full as a single process's.
      const unsigned close_bits = layout.size() > 2 && i < 2 ? 3 : 0;
      if (field.last() <= UINT32_MAX) field.get_all(keys, words, count, values.data());
      for (std::size_t key = 0; field.last() > UINT32_MAX && key < count; ++key) {
        const Word value = field.get(keys + key * words);
        values[key] = static_cast<std::uint32_t>(value ^ value >> 32);
      }
      for (std::size_t key = 0; key < count; ++key) {
        const std::uint32_t mixed = (owners[key] + (values[key] >> close_bits)) * 0x9E3779B1U;
        owners[key] = mixed ^ mixed >> 15;
      }
    }
    for (std::size_t key = 0; key < count; ++key)
      owners[key] = static_cast<std::uint32_t>(Word{owners[key] * 0x85EBCA6BU} * ranks >> 32);
  });
  std::vector<Word*> ends;
  for (Pile& pile : by_owner_) {
    pile.words.resize(std::max(pile.words.size(), pile.used + count * words));
    ends.push_back(pile.words.data() + pile.used);
  }
  ends[rank_] = keys;
  for (std::size_t key = 0; key < count && words == 1; ++key) *ends[owners[key]]++ = keys[key];
  for (std::size_t word = 0; word < count * words && words != 1; ++word) *ends[owners[word / words]]++ = keys[word];
  for (unsigned owner = 0; owner < ends.size(); ++owner) {
    if (owner != rank_) by_owner_[owner].used = static_cast<std::size_t>(ends[owner] - by_owner_[owner].words.data());
  }
  return static_cast<std::size_t>(ends[rank_] - keys) / words;
}

void Outbox::hand_over(unsigned owner, std::vector<Word>& outgoing) {
  Pile& pile = by_owner_[owner];
  append(outgoing, std::span(pile.words).first(std::exchange(pile.used, 0)));
}

void Outbox::clear() {
  for (Pile& pile : by_owner_) pile.used = 0;
}

void add_up(Cluster& cluster, std::span<std::size_t> counts) {
  const Cluster::Words all = cluster.gather(Cluster::Words(counts.begin(), counts.end()));
  std::fill(counts.begin(), counts.end(), 0);
  for (std::size_t i = 0; i < all.size(); ++i) counts[i % counts.size()] += all[i];
}

}  // namespace hypersafe::search
