#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace hypersafe::symbolic {

/// An and-inverter graph whose latches start at 0, numbered as in AIGER: the inputs, the latches, and then each gate
/// after its operands.
struct Aig {
  /// Twice the number of a signal, plus 1 if it is negated. 0 is false.
  using Literal = std::uint32_t;

  std::size_t inputs = 0;
  /// What each stores.
  std::vector<Literal> latches;
  /// The greater operand comes first.
  std::vector<std::array<Literal, 2>> gates;
  Literal bad = 0;
  /// Further signals of interest, which no file has.
  std::vector<Literal> probes;
  /// Of the inputs and latches; or empty.
  std::vector<std::string> names;

  Literal both(Literal a, Literal b);
  Literal either(Literal a, Literal b) { return both(a ^ 1, b ^ 1) ^ 1; }
  Literal select(Literal condition, Literal then, Literal otherwise);

  /// The value of each literal, from those of the inputs and latches.
  std::vector<bool> evaluate(const std::vector<bool>& leaves) const;
  /// In AIGER 1.9, with one bad-state property.
  std::string to_aiger(bool is_ascii) const;
};

}  // namespace hypersafe::symbolic
