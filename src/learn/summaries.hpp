#pragma once

#include "base/budget.hpp"
#include "learn/black_box.hpp"

namespace hypersafe::learn {

/// A shortest balanced word that leads two pushdown automata to these states.
struct PairSummary {
  State left = 0;
  State right = 0;
  Word word;
};

/// All pairs that balanced words reach, shortest first, or those up to the first that disagrees on acceptance. The
/// automata have the same Alphabet. Throws Stopped.
std::vector<PairSummary> summaries_of(const Automaton& left, const Automaton& right, const Budget& budget);

}  // namespace hypersafe::learn
