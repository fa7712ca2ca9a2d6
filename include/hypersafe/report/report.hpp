#pragma once

#include "hypersafe/check/result.hpp"
#include "hypersafe/spec/read.hpp"

namespace hypersafe {

struct Checked {
  const Problem* problem = nullptr;
  std::size_t number = 1;  ///< in its file, from 1
  Result result;

  /// Whether its traces, if it has any, are a counterexample.
  bool refutes() const {
    return problem->property.is_branching() ? result.verdict != Verdict::Holds
                                            : problem->property.quantifiers[0].universal;
  }
  std::string name() const { return problem->property.name.empty() ? std::to_string(number) : problem->property.name; }
};

/// A property whose saved witness was replayed, and why that no longer is one.
using ReplayOutcome = std::pair<Checked, std::optional<std::string>>;

struct TextStyle {
  bool colour = false;
  std::size_t width = 110;
  /// Every variable and every step of a trace.
  bool all = false;
  bool stats = false;
};

std::string to_text(const Context& context, const Checked& checked, const TextStyle& style);
std::string to_text(const Context& context, std::span<const ReplayOutcome> outcomes, const TextStyle& style);
std::string to_text(const Context& context, const DeadEnd& dead_end, const TextStyle& style);
std::string to_text(const Context& context, const Census& census, const TextStyle& style);
std::string to_text(const Context& context, const ReachableFault& fault, const TextStyle& style);
/// For a run that was stopped outside any search.
std::string to_text(Reason stop);

std::string to_json(const Context& context, std::span<const Checked> results);
std::string to_json(std::span<const ReplayOutcome> outcomes);
std::string to_json(const Context& context, const Census& census);
std::string to_json(const Error& error);
std::string to_json(const Context& context, const ReachableFault& fault);
/// For a run that was stopped outside any search. `finished` is what `to_json` gave for the results that it has.
std::string to_json(Reason stop, std::span<const std::string> finished);

}  // namespace hypersafe
