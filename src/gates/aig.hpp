#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace hypersafe::gates {

/// Twice the number of a signal, plus 1 if it is negated.
using Literal = std::uint32_t;
inline constexpr Literal kZero = 0;
inline constexpr Literal kOne = 1;

/// A signal's values in 64 runs at once.
using Lanes = std::uint64_t;
inline constexpr Lanes kAllLanes = ~Lanes{0};

inline Lanes lanes_of(std::span<const Lanes> by_signal, Literal literal) {
  return by_signal[literal / 2] ^ -Lanes{literal & 1};
}

/// An and-inverter graph whose latches start at 0, numbered as in AIGER: the inputs, the latches, and then each gate
/// after its operands.
struct Aig {
  std::size_t inputs = 0;
  /// What each stores.
  std::vector<Literal> latches;
  /// The greater operand comes first.
  std::vector<std::array<Literal, 2>> gates;
  Literal bad = kZero;
  /// Only the steps in which it holds count. Only a witness circuit has one.
  Literal constraint = kOne;
  /// Further signals of interest, which no file has.
  std::vector<Literal> probes;
  /// Of the inputs and latches; or empty.
  std::vector<std::string> names;

  static Literal input(std::size_t index) { return static_cast<Literal>(2 * (1 + index)); }
  Literal latch(std::size_t index) const { return input(inputs + index); }
  /// As the number of a signal.
  std::size_t first_gate() const { return 1 + inputs + latches.size(); }
  std::size_t signals() const { return first_gate() + gates.size(); }

  Literal both(Literal a, Literal b);
  Literal either(Literal a, Literal b) { return both(a ^ 1, b ^ 1) ^ 1; }
  Literal select(Literal condition, Literal then, Literal otherwise);

  /// The numbers of the gates that the roots read within a step, in rising order.
  std::vector<std::uint32_t> gates_below(std::span<const Literal> roots) const;
  /// Works out the gates' entries from those of the inputs and latches.
  void evaluate(std::span<Lanes> by_signal) const;
  /// In AIGER 1.9, with one bad-state property.
  std::string to_aiger(bool is_ascii) const;
};

// The circuit of a model has these two latches first. The one is set after position 0. The other is set for ever once
// the inputs have described no move of the model, and no bad state is reached from there.
inline constexpr std::size_t kStartedLatch = 0;
inline constexpr std::size_t kFailedLatch = 1;
inline constexpr std::size_t kFirstModelLatch = 2;

/// The inputs on a way from the start to a bad state.
struct Run {
  std::size_t positions = 0;
  /// '0' or '1' for each position and input.
  std::string bits;
  bool is_shortest = false;
};

/// The latches that hold one signal of a model, in two of its copies. Where the copies share it, they are the same.
struct Register {
  std::string name;
  std::vector<std::size_t> latches;
  std::vector<std::size_t> twins;
};

}  // namespace hypersafe::gates
