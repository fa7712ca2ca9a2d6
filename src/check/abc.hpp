#pragma once

#include "hypersafe/base/budget.hpp"

#include <string>

namespace hypersafe::check {

/// Whether a circuit can reach its bad state.
struct AbcAnswer {
  enum class Kind { Unreachable, Reachable, Undecided };

  Kind kind = Kind::Undecided;
  /// A shortest run to the bad state: a character per input and position.
  std::string input_bits;
  std::size_t positions = 0;
};

bool has_abc();

/// Asks ABC about a binary AIGER file; with `depth`, only about runs of that many positions. Throws Stopped.
AbcAnswer ask_abc(std::string_view aiger, std::optional<std::size_t> depth, const Budget& budget);

}  // namespace hypersafe::check
