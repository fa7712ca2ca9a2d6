#pragma once

#include <functional>

#include "formats/smv/syntax.hpp"

// In HyperQB's dialect `=` binds loosest, and everywhere else it binds tightly. A formula is parsed in both ways, which
// gives a loose and a tight tree with the same brackets.
namespace hypersafe::spec {

/// As much of a type as it takes to rule out a grouping.
enum class Sort {
  Boolean,
  Word,
  Bit,      ///< the number 0 or 1, which a spec may compare with a Boolean
  Other,    ///< an integer, a symbol or an array
  Unknown,  ///< it fits everywhere, so that its own error is the one that is reported
};

/// The sort of an atom, which is an `Index` node.
using SortOfAtom = std::function<Sort(const smv::Tree&, const smv::Node&)>;

/// The offsets at which the right sides of equalities such as `F(a) = F(b)` start, in ascending order. Nobody reads
/// that as `F (a = F b)`, so the tight parser ends the temporal operators on the left of these.
std::vector<std::uint32_t> equated_formulas(const smv::Tree& loose);

/// Whether the tight tree is the only one that is well typed; that adds a warning. Throws Error where both are, and
/// they differ.
bool needs_tight_grouping(const smv::Tree& loose, const smv::Tree& tight, const SortOfAtom& sort_of_atom,
                          std::vector<Remark>& warnings);

}  // namespace hypersafe::spec
