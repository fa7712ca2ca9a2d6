#pragma once

#include <array>
#include <string_view>

namespace hypersafe::smv {

/// Each of these starts a section of a model, and is reserved.
inline constexpr auto kSections = std::to_array<std::string_view>(
    {"MODULE",     "VAR",   "IVAR",    "FROZENVAR", "DEFINE",    "MDEFINE",  "ASSIGN",
     "INIT",       "TRANS", "INVAR",   "ISA",       "CONSTANTS", "FAIRNESS", "JUSTICE",
     "COMPASSION", "SPEC",  "CTLSPEC", "LTLSPEC",   "PSLSPEC",   "COMPUTE",  "INVARSPEC"});
/// NuSMV lacks these, so each starts a section only before a name.
inline constexpr auto kAddedSections = std::to_array<std::string_view>({"PARAMETER", "TYPE", "ACTION", "HYPERSPEC"});

}  // namespace hypersafe::smv
