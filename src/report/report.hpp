#pragma once

#include "check/decision.hpp"
#include "hypersafe/options.hpp"

namespace hypersafe {

/// A property whose saved witness was replayed, and why that no longer is one.
using ReplayOutcome = std::pair<Checked, std::optional<std::string>>;

std::string to_text(const FlowTable& table, const TextStyle& style);
std::string to_text(const Context& context, const Checked& checked, const TextStyle& style);
std::string to_text(const Context& context, std::span<const ReplayOutcome> outcomes, const TextStyle& style);
std::string to_text(const Context& context, const DeadEnd& dead_end, const TextStyle& style);
std::string to_text(const Context& context, const Census& census, const TextStyle& style);
std::string to_text(const Context& context, const ReachableFault& fault, const TextStyle& style);
/// The note that shows how a fault is reached.
std::string way_to(const Context& context, const ReachableFault& fault, const TextStyle& style);
/// The line of counts that follows several results, and a word on covers that were left out.
std::string summary_of(std::span<const Checked> results, std::size_t unchecked_covers);
/// Breaks the lines that are too long for the style, between words where it can.
std::string with_lines_broken(std::string_view text, const TextStyle& style);
/// For a run that was stopped outside any search.
std::string to_text(Reason stop, const Stats& reached = {});

/// An audit has an expected verdict for each result.
std::string to_json(const Context& context, std::span<const Checked> results, std::span<const Verdict> expected = {},
                    std::size_t unchecked_covers = 0);
std::string to_json(const Context& context, const FlowTable& table);
std::string to_json(std::span<const ReplayOutcome> outcomes);
std::string to_json(const Context& context, const Census& census);
std::string to_json(const Error& error);
std::string to_json(const Context& context, const ReachableFault& fault);
/// For a run that was stopped outside any search. `finished` is what `to_json` gave for the results that it has.
std::string to_json(Reason stop, std::span<const std::string> finished, const Stats& reached = {});

}  // namespace hypersafe
