#pragma once

#include "formats/dot/automaton.hpp"
#include "model/model.hpp"

namespace hypersafe::automata {

/// Whether `file` is named or starts like a DOT file.
bool is_dot(const SourceFile& file);
/// Where the first token starts.
std::size_t after_comments(std::string_view text);
/// Throws Error.
Automaton read_automaton(const SourceFile& file, std::vector<Remark>& warnings);

/// `read_automaton` gives back the same behaviour and symbols. States go by their numbers.
std::string to_dot(const Automaton& automaton, std::string_view comment);
std::string to_mermaid(const Automaton& automaton, std::string_view comment);

/// The variables of the model of an automaton.
inline constexpr VarId kStateVariable = 0;
inline constexpr VarId kInputVariable = 1;

/// A model with `state`, `input`, `output` and, for a DFA, `accepting`. Throws Error for a pushdown automaton.
Model to_model(Context& context, const Automaton& automaton, const std::string& name);
/// The inputs along a trace of `to_model(automaton)`.
Word inputs_along(Context& context, const Automaton& automaton, std::span<const std::vector<Value>> trace);

Model read_dot(Context& context, const SourceFile& file);

/// Mermaid reads HTML and Markdown in a label, so punctuation is written by its number.
std::string mermaid_escaped(std::string_view text);

}  // namespace hypersafe::automata
