#pragma once

#include "model/evaluator.hpp"
#include "report/alignment.hpp"
#include "report/report.hpp"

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
      return step != 0 && !is_action && !values[trace][step].empty() && values[trace][step] != values[trace][step - 1];
    }
    /// It is false between positions, where the runs are not compared.
    bool differs(std::size_t step) const;
    /// By step, or empty if all are positions.
    std::vector<bool> is_position;
    /// By trace, what the name stands for.
    std::vector<Named> sources;
    /// An array or a record has its values here again, with a `*` after each scalar that has changed.
    std::vector<std::vector<std::string>> marked;
    /// It is the action that each step takes.
    bool is_action = false;
  };

  std::vector<std::string> traces;
  /// For runs that move at different speeds, a step here is one of the `moments`. Otherwise there are none.
  std::size_t steps = 0;
  std::vector<Moment> moments;
  std::vector<Signal> signals;
  std::size_t hidden_signals = 0;
  std::optional<std::size_t> loop;
  /// The first step at which a shown signal differs between traces.
  std::optional<std::size_t> divergence;
  std::optional<std::size_t> decisive_step;
  std::string decisive_note;

  /// Of the formula.
  std::optional<std::size_t> position_at(std::size_t step) const {
    return moments.empty() ? step : moments[step].position;
  }
  /// The trace's own step; nothing while it waits.
  std::optional<std::size_t> step_of(std::size_t trace, std::size_t step) const {
    return moments.empty() ? step : moments[step].steps[trace];
  }
  /// The position as text, or a dot for a silent step.
  std::string label_of(std::size_t step) const;
  /// What is special about a step.
  std::vector<std::string> notes(std::size_t step) const;
};

TraceTable table_of(const Context& context, const Checked& checked, bool all_signals);
/// It has every variable by itself, where other tables show actions, arrays and records as one value each.
TraceTable table_of_variables(const Context& context, const Checked& checked);
TraceTable table_of(const Context& context, std::span<const ReachableFault::Path> paths, bool all_signals);

/// A design's word is written in hexadecimal, without a sign.
std::string text_of_word(Value bits);
/// In the evaluator's view. A circuit's vectors are shown in hex, and its enums by name.
std::string text_of(Evaluator& evaluator, const Named& named);
/// The value of a name in a trace, as text.
std::string value_at(const Context& context, const Model& model, const Mention& mention, const Witness& witness,
                     std::size_t step);

}  // namespace hypersafe::report
