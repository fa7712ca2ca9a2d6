#pragma once

#include <string>
#include <vector>

#include "support/dice.hpp"

// SystemVerilog's sequences and properties, evaluated on lassos by the definitions of IEEE 1800's annex F.
namespace hypersafe::testing {

/// An endless word. A letter has a bit for each of the signals a, b and c, or is one of the two special letters.
struct SvaWord {
  static constexpr unsigned kTop = 8;
  static constexpr unsigned kBottom = 9;

  std::vector<unsigned> letters;
  std::size_t loop = 0;

  unsigned operator[](std::size_t at) const {
    return letters[at < loop ? at : loop + (at - loop) % (letters.size() - loop)];
  }
  SvaWord from(std::size_t start) const;
  SvaWord dual() const;
  /// The first letters, and then one letter for ever.
  SvaWord cut(std::size_t length, unsigned rest) const;
};

struct Sva {
  /// It is spelt as in SystemVerilog. A condition has none.
  std::string op;
  std::vector<Sva> operands;
  /// A condition has a bit for each letter that satisfies it.
  unsigned table = 0;
  unsigned low = 0;
  /// A negative one is `$`.
  int high = 0;

  std::string text() const;
  /// A sequence that stands for a property is weak, unless it is in a cover.
  bool holds(const SvaWord& word, bool is_cover) const;
};

/// It may start with `disable iff`. It holds no sequence that the standard forbids for matching the empty word.
Sva random_property(Dice& dice, unsigned depth);

}  // namespace hypersafe::testing
