#pragma once

#include <algorithm>
#include <cstdint>
#include <new>
#include <optional>
#include <span>

#include "base/pages.hpp"

namespace hypersafe {

template <class T>
std::uint64_t hash_of(std::span<const T> items) {
  std::uint64_t hash = items.size();
  for (const T item : items) {
    hash = (hash ^ static_cast<std::uint64_t>(item)) * 0x9E3779B97F4A7C15ULL;
    hash ^= hash >> 29;
  }
  return hash * 0xD6E8FEB86659FD93ULL;
}

/// Numbers distinct sequences of integers from 0, in order of first appearance. One writer at a time.
template <class T>
class Interner {
 public:
  using Sequence = std::span<const T>;

  std::uint32_t size() const { return static_cast<std::uint32_t>(ends_.size()); }
  std::size_t total_length() const { return items_.size(); }

  /// The view dies at the next call of `intern`.
  Sequence operator[](std::uint32_t id) const {
    const std::size_t begin = id == 0 ? 0 : ends_[id - 1];
    return items_.view(begin, ends_[id] - begin);
  }

  /// The sequence is new exactly when its id equals the earlier `size()`.
  std::uint32_t intern(Sequence sequence) {
    if (std::size_t{size()} * 2 >= slots_.size()) grow();
    const std::uint32_t hash = short_hash(sequence);
    Slot& slot = slots_[probe(sequence, hash)];
    if (slot.id_plus_one == 0) {
      items_.append(sequence);
      ends_.push_back(items_.size());
      slot = {hash, size()};
    }
    return slot.id_plus_one - 1;
  }

  bool insert(Sequence sequence) {
    const std::uint32_t before = size();
    return intern(sequence) == before;
  }

  std::optional<std::uint32_t> find(Sequence sequence) const {
    if (slots_.empty()) return {};
    const Slot& slot = slots_[probe(sequence, short_hash(sequence))];
    if (slot.id_plus_one == 0) return {};
    return slot.id_plus_one - 1;
  }

  void clear() {
    // A table that was mostly empty is dropped, so that clearing costs no more than filling did.
    if (slots_.size() > std::size_t{size()} * 16 + kFirstSlots) slots_ = {};
    std::fill(slots_.begin(), slots_.end(), Slot{});
    items_.clear();
    ends_.clear();
  }

 private:
  struct Slot {
    std::uint32_t hash;
    std::uint32_t id_plus_one;
  };
  static constexpr std::size_t kFirstSlots = 32;

  static std::uint32_t short_hash(Sequence sequence) { return static_cast<std::uint32_t>(hash_of(sequence) >> 32); }

  std::size_t probe(Sequence sequence, std::uint32_t hash) const {
    const std::size_t mask = slots_.size() - 1;
    for (std::size_t i = hash & mask;; i = (i + 1) & mask) {
      const Slot& slot = slots_[i];
      if (slot.id_plus_one == 0 || (slot.hash == hash && equal((*this)[slot.id_plus_one - 1], sequence))) return i;
    }
  }

  // The sequences are short: a loop beats a call of memcmp.
  static bool equal(Sequence a, Sequence b) {
    return std::equal(a.begin(), a.end(), b.begin(), b.end(), [](T x, T y) { return x == y; });
  }

  void grow() {
    if (slots_.size() > UINT32_MAX) throw std::bad_alloc();
    PageVector<Slot> larger(std::max(kFirstSlots, slots_.size() * 2));
    const std::size_t mask = larger.size() - 1;
    for (const Slot& slot : slots_) {
      if (slot.id_plus_one == 0) continue;
      std::size_t i = slot.hash & mask;
      while (larger[i].id_plus_one != 0) i = (i + 1) & mask;
      larger[i] = slot;
    }
    slots_ = std::move(larger);
  }

  PageVector<T> items_;
  PageVector<std::size_t> ends_;
  PageVector<Slot> slots_;
};

}  // namespace hypersafe
