#pragma once

#include "report/trace_table.hpp"

/// The parts of the HTML page.
namespace hypersafe::report {

/// Safe in an element and in a quoted attribute.
std::string escaped(std::string_view text);

extern const char* const kPageStyle;
extern const char* const kPageScript;

/// The traces with a column per step, in staves that fit a page. Gives the steps that it shows in `shown_steps`.
std::string timelines(const Context& context, const Checked& checked, const TraceTable& table,
                      std::vector<std::size_t>& shown_steps);

/// For each shown step, the lines of the models that made it.
std::string source_lines(const Context& context, const Checked& checked, const TraceTable& table,
                         std::span<const std::size_t> steps);

/// The graphs of the models and of the product, or why each is left out. Their ids start with `prefix`.
std::string figures(Context& context, const Checked& checked, std::span<const std::size_t> steps,
                    const std::string& prefix, const Budget& budget);

}  // namespace hypersafe::report
