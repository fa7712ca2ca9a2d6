#pragma once

#include "base/interner.hpp"
#include "explore/graph.hpp"

namespace hypersafe::explore {

/// Numbers packed states densely. Many threads may `find` while none interns.
class StateIndex {
 public:
  static constexpr StateId kAbsent = UINT32_MAX;

  explicit StateIndex(const Layout& layout)
      : words_(layout.words()),
        is_direct_(words_ == 1 && layout.bits_in(0) <= kMostDirectBits),
        slots_(is_direct_ ? std::size_t{1} << layout.bits_in(0) : 64) {}

  std::size_t size() const { return states_.size() / words_; }
  const Word* operator[](StateId id) const { return states_.data() + id * words_; }

  void prefetch(const Word* state) const { __builtin_prefetch(&slots_[home(state)]); }
  StateId find(const Word* state) const { return slots_[probe(state)] - 1; }

  StateId intern(const Word* state) {
    if (!is_direct_ && size() * 2 >= slots_.size()) grow();
    std::uint32_t& slot = slots_[probe(state)];
    if (slot == 0) {
      if (size() >= kAbsent - 1) throw std::bad_alloc();
      states_.append({state, words_});
      slot = static_cast<std::uint32_t>(size());
    }
    return slot - 1;
  }

 private:
  /// Up to here a state is its own hash, and needs no comparison.
  static constexpr unsigned kMostDirectBits = 23;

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

  void grow() {
    constexpr std::size_t kAhead = 16;
    slots_ = PageVector<std::uint32_t>(slots_.size() * 2);
    for (StateId id = 0; id < size(); ++id) {
      if (id + kAhead < size()) prefetch((*this)[id + kAhead]);
      std::size_t i = home((*this)[id]);
      while (slots_[i] != 0) i = (i + 1) & (slots_.size() - 1);
      slots_[i] = id + 1;
    }
  }

  std::size_t words_;
  bool is_direct_;
  PageVector<std::uint32_t> slots_;  ///< id + 1, or 0
  PageVector<Word> states_;
};

}  // namespace hypersafe::explore
