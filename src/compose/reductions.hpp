#pragma once

#include "hypersafe/verdict.hpp"

namespace hypersafe {

/// None of them changes a verdict, a fault or the length of a shortest counterexample.
struct Reductions {
  bool cone = true;             ///< drop variables that cannot influence the spec
  bool free_inputs = true;      ///< do not store variables that are inputs in disguise
  bool cases = true;            ///< try only the inputs that make a difference
  bool late_choices = true;     ///< give an unknown constant its value when it is first read
  bool join = true;             ///< pair only those steps that agree where the spec requires it
  bool bisimulation = true;     ///< merge states that the spec cannot tell apart
  bool symmetry = true;         ///< store sorted tuples where the spec treats copies alike
  bool stepwise = true;         ///< step one copy at a time where each has many successors
  bool rows = true;             ///< step whole bitmap rows where the product is dense
  bool first_look = true;       ///< search briefly before building a product for lassos, or trying classes
  bool classes = true;          ///< try to prove safety by classes of states, without the product
  bool game = true;             ///< try to prove a formula with alternation by a simulation game
  bool spent_constants = true;  ///< under alternation, forget a constant that is never read again

  static constexpr Reductions none() {
    return {false, false, false, false, false, false, false, false, false, false, false, false, false};
  }
};

}  // namespace hypersafe
