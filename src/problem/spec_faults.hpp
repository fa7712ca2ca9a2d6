#pragma once

#include "spec/normal_form.hpp"
#include "witness/witness.hpp"

namespace hypersafe {

/// Whether an atom faults at the last position of the traces, and matters there: what the goal's automaton can do next
/// depends on how the atom is read.
bool ends_in_spec_fault(const Context& context, const spec::NormalForm& form, const spec::Goal& goal,
                        const Witness& traces, const Budget& budget);

}  // namespace hypersafe
