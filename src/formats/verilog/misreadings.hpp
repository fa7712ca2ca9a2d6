#pragma once

#include "formats/verilog/netlist.hpp"
#include "formats/verilog/yosys.hpp"

// Yosys reads some valid Verilog as something else, without a word. The netlist does not show that, so these look at
// the source beside it. Where they cannot tell, they refuse.
namespace hypersafe::verilog {

/// What read_verilog gets wrong: `bind`, names that it makes up a wire for, and indices that it cuts short or reads as
/// unsigned. Throws Error.
void refuse_misreadings(const Elaboration& elaboration, const Netlist& netlist, Places& places);

/// Within a block, Yosys reads past a variable that `=` has assigned, so a cut would miss those readers. Throws Error.
void refuse_uncuttable_secrets(std::span<const SecretName> secrets, const Elaboration& elaboration,
                               const Netlist& netlist, Places& places);

}  // namespace hypersafe::verilog
