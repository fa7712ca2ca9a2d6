#pragma once

#include "report/trace_table.hpp"

namespace hypersafe::report {

enum class Ink { Plain, Bold, Faint, Red, Green, Yellow };

std::string paint(std::string_view text, Ink ink, const TextStyle& style);

/// The traces side by side: a line per step if that fits the width, and else a line per signal that changes.
std::string draw_table(const TraceTable& table, const TextStyle& style);

}  // namespace hypersafe::report
