#include "search/outbox.hpp"

#include <array>

#include "base/collections.hpp"
#include "base/vectors.hpp"
#include "search/stores.hpp"

namespace hypersafe::search {
namespace {

using Owners = std::array<std::uint32_t, Store::kLargestBatch>;

// Keys with close ids stay together, so that a rank's tiles are as full as a single process's and its levels have as
// long runs. Low ids get small blocks, since they may be all that there is to share out.
std::uint32_t block_of(std::uint32_t id) { return id < 1024 ? id >> 3 : id >> 6; }

std::uint32_t mix(std::uint32_t hash, std::uint32_t value) {
  const std::uint32_t mixed = (hash + value) * 0x9E3779B1U;
  return mixed ^ mixed >> 15;
}

// The owner depends on the values of the fields, not on their layout, so a new one moves no key to another rank.
void find_owners(const KeyLayout& layout, const Word* keys, std::size_t count, std::uint32_t ranks, Owners& owners) {
  with_best_vectors([&, count, ranks, words = layout.words()] {
    std::fill_n(owners.begin(), count, 0);
    std::array<std::uint32_t, Store::kLargestBatch> values;
    for (std::size_t i = 0; i < layout.size(); ++i) {
      const KeyLayout::Field& field = layout[i];
      if (field.last() <= UINT32_MAX) field.get_all(keys, words, count, values.data());
      for (std::size_t key = 0; field.last() > UINT32_MAX && key < count; ++key) {
        const Word value = field.get(keys + key * words);
        values[key] = static_cast<std::uint32_t>(value ^ value >> 32);
      }
      if (layout.size() > 2 && i < 2) {
        for (std::size_t key = 0; key < count; ++key) owners[key] = mix(owners[key], block_of(values[key]));
      } else {
        for (std::size_t key = 0; key < count; ++key) owners[key] = mix(owners[key], values[key]);
      }
    }
    for (std::size_t key = 0; key < count; ++key)
      owners[key] = static_cast<std::uint32_t>(Word{owners[key] * 0x85EBCA6BU} * ranks >> 32);
  });
}

}  // namespace

std::size_t Outbox::sort_out(const KeyLayout& layout, Word* keys, std::size_t count) {
  const std::size_t words = layout.words();
  Owners owners;
  find_owners(layout, keys, count, static_cast<std::uint32_t>(by_owner_.size()), owners);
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
