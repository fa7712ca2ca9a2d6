#pragma once

#include "report/exports.hpp"
#include "report/trace_table.hpp"

/// The parts of the HTML page.
namespace hypersafe::report {

/// Safe in an element and in a quoted attribute.
std::string escaped(std::string_view text);

extern const char* const kPageStyle;
extern const char* const kPageScript;

std::string paragraph(std::string_view text);
/// The whole document.
std::string page_around(const std::string& subject, const std::string& body);

/// Gives the signals that a table leaves out too. It is called only if they fit on the page.
using AllSignals = std::function<std::vector<TraceTable::Signal>()>;

/// The traces with a column per step, in staves that fit a page, and with the parts of the formula of `checked` unless
/// that is null. Gives the steps that it shows in `shown_steps`.
std::string timelines(const Context& context, const Checked* checked, const TraceTable& table,
                      const AllSignals& all_signals, std::vector<std::size_t>& shown_steps);
/// The attributes of a section with those timelines, which the script reads.
std::string stepper_attributes(const TraceTable& table);

/// A section of its own, since it has its own current step.
std::string dead_end_section(const Context& context, const DeadEnd& dead_end);

/// For each shown step, the lines of the models that made it.
std::string source_lines(const Context& context, const Checked& checked, const TraceTable& table,
                         std::span<const std::size_t> steps);

/// The graphs of the models and of the product, or why each is left out. Their ids start with `prefix`.
std::string figures(Context& context, const Checked& checked, std::span<const std::size_t> steps,
                    const std::string& prefix, const Budget& budget);
/// The graph of a model without any run.
std::string figure_of(const Context& context, const Model& model, const Budget& budget);

}  // namespace hypersafe::report
