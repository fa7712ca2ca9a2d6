#pragma once

#include "formats/verilog/builder.hpp"

namespace hypersafe::verilog {

/// The output of a cell whose bits all depend on its whole operands: arithmetic, comparisons, reductions and shifts.
/// `b` is the second operand or the selector, if it has one.
Word operate(Builder& builder, const Cell& cell, const Word& a, const Word& b);

}  // namespace hypersafe::verilog
