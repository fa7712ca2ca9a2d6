#pragma once

#include "base/interner.hpp"
#include "base/workers.hpp"
#include "explore/graph.hpp"

namespace hypersafe::explore {

/// Numbers packed states densely. Many threads may `find` while none interns.
class StateIndex {
 public:
  static constexpr StateId kAbsent = UINT32_MAX;

  explicit StateIndex(const Layout& layout)
      : words_(layout.words()),
        direct_slots_(words_ == 1 && layout.bits_in(0) < 40 ? clamped_size(Word{1} << layout.bits_in(0)) : SIZE_MAX) {}

  std::size_t size() const { return states_.size() / words_; }
  const Word* operator[](StateId id) const { return states_.data() + id * words_; }

  void prefetch(const Word* state) const { __builtin_prefetch(&slots_[home(state)]); }
  /// The state that a later search will compare it with first.
  void prefetch_rival(const Word* state) const {
    if (!is_direct_) __builtin_prefetch((*this)[std::max(slots_[home(state)], 1U) - 1]);
  }
  StateId find(const Word* state) const { return slots_[probe(state)] - 1; }

  std::span<std::byte> claim_ahead() { return states_.claim_ahead(); }
  /// Gives the memory of the table back. No `find` may come before the next `make_room`.
  void rest() {
    slots_ = {};
    is_direct_ = false;
  }

  void make_room(std::size_t more, Workers& workers) {
    if (!is_direct_ && (size() + more) * 2 >= slots_.size()) grow(size() + more, workers);
  }
  /// There must be room.
  StateId intern(const Word* state) {
    std::uint32_t& slot = slots_[probe(state)];
    if (slot == 0) {
      if (size() >= kAbsent - 1) throw std::bad_alloc();
      states_.append({state, words_});
      slot = static_cast<std::uint32_t>(size());
    }
    return slot - 1;
  }

 private:
  std::size_t home(const Word* state) const {
    return is_direct_ ? *state : (hash_of<Word>({state, words_}) >> 24) & (slots_.size() - 1);
  }

  std::size_t probe(const Word* state) const {
    std::size_t i = home(state);
    if (is_direct_) return i;
    const auto same = [](Word a, Word b) { return a == b; };
    while (slots_[i] != 0 && !std::equal(state, state + words_, (*this)[slots_[i] - 1], same))
      i = (i + 1) & (slots_.size() - 1);
    return i;
  }

  void grow(std::size_t states, Workers& workers);

  std::size_t words_;
  std::size_t direct_slots_;
  /// A state is its own hash, and needs no comparison.
  bool is_direct_ = false;
  PageVector<std::uint32_t> slots_;  ///< id + 1, or 0
  PageVector<Word> states_;
};

}  // namespace hypersafe::explore
