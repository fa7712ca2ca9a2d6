#pragma once

#include "formats/verilog/slang/tree.hpp"

namespace hypersafe::verilog {

/// Mends what the tree says about signs, once the cause of each conversion is known.
///
/// slang 11 takes a bit or a slice of a signed vector for signed if the vector's type is a typedef. IEEE 1800 makes it
/// unsigned, and with it the whole expression that it stands in. And where the tree does not show the sign of a value,
/// each operation that depends on that sign becomes Unsupported.
void mend_signs(Tree& tree);

}  // namespace hypersafe::verilog
