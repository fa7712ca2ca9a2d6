#pragma once

#include <functional>
#include <memory>
#include <random>

#include "base/budget.hpp"
#include "learn/black_box.hpp"

namespace hypersafe::learn {

/// The same on every platform, which the standard distributions are not.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : engine_(seed) {}

  std::size_t below(std::size_t bound) { return static_cast<std::size_t>(engine_() % bound); }
  bool one_in(std::size_t odds) { return below(odds) == 0; }
  template <class Item>
  const Item& pick(const std::vector<Item>& items) {
    return items[below(items.size())];
  }

 private:
  std::mt19937_64 engine_;
};

/// The words that put a hypothesis to the test. The hypothesis must outlive it.
class TestWords {
 public:
  /// Gives true to stop.
  using Visit = std::function<bool(const Word&)>;

  virtual ~TestWords() = default;
  /// Visits a level of a systematic suite, and gives true if it was stopped. For a finite automaton, the levels up to k
  /// are the Wp method for k extra states. For a pushdown automaton, level k is the balanced words of that length.
  virtual bool visit_level(std::size_t level, const Visit& visit) = 0;
  virtual Word draw(Dice& dice) = 0;
};

/// `hypothesis` must be minimal.
std::unique_ptr<TestWords> finite_test_words(const Automaton& hypothesis, const Budget& budget);
std::unique_ptr<TestWords> pushdown_test_words(const Automaton& hypothesis, const Budget& budget);

}  // namespace hypersafe::learn
