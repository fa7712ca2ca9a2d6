#pragma once

#include "hypersafe/report/report.hpp"

namespace hypersafe::report {

/// Aligned traces as every view shows them: the variables worth looking at, and the DEFINEs that the formula names.
struct TraceTable {
  struct Signal {
    std::string name;
    std::vector<Type> types;
    bool is_input = false;
    /// By trace and step. A trace whose model lacks the name has none.
    std::vector<std::vector<std::string>> values;

    bool changes(std::size_t trace, std::size_t step) const {
      return step != 0 && !values[trace][step].empty() && values[trace][step] != values[trace][step - 1];
    }
    bool differs(std::size_t step) const;
  };

  std::vector<std::string> traces;
  std::size_t steps = 0;
  std::vector<Signal> signals;
  std::size_t hidden_signals = 0;
  std::optional<std::size_t> loop;
  /// The first step at which a shown signal differs between traces.
  std::optional<std::size_t> divergence;
  std::optional<std::size_t> decisive_step;
  std::string decisive_note;

  /// What is special about a step.
  std::vector<std::string> notes(std::size_t step) const;
};

TraceTable table_of(const Context& context, const Checked& checked, bool all_signals);
TraceTable table_of(const Context& context, std::span<const ReachableFault::Path> paths, bool all_signals);

/// The value of a name in a trace, as text.
std::string value_at(const Context& context, const Model& model, const Mention& mention, const Witness& witness,
                     std::size_t step);

}  // namespace hypersafe::report
