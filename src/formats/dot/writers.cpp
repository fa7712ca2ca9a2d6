#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>

#include "formats/dot/dot.hpp"
#include "formats/dot/labels.hpp"

namespace hypersafe::automata {
namespace {

struct Arrow {
  State from = 0;
  State to = 0;
  std::string input;
  std::optional<std::string> output;
  std::optional<Caller> caller;
  std::string label;
};

std::string node_name(State state) { return fmt::format("s{}", state); }
bool accepts_in(const Automaton& automaton, State state) {
  return automaton.kind == Kind::Dfa && automaton.labels[state] == kAccept;
}

/// Returns into a rejecting sink are left out. They are most of a pushdown automaton, and a missing edge means the
/// same.
std::vector<Arrow> arrows_of(const Automaton& automaton) {
  const Alphabet& inputs = automaton.inputs;
  std::vector<Arrow> arrows;
  std::vector<bool> is_dead;
  for (State from = 0; from < automaton.size(); ++from) {
    is_dead.push_back(inputs.is_pushdown() && automaton.labels[from] == kReject && from != automaton.initial &&
                      automaton.is_sink(from));
    for (const Symbol input : inputs.internals()) {
      Arrow& arrow = arrows.emplace_back(Arrow{from, automaton.next(from, input), inputs[input]});
      if (automaton.kind == Kind::Mealy) arrow.output = automaton.outputs[automaton.output(from, input)];
      arrow.label = arrow.output ? arrow.input + " / " + *arrow.output : arrow.input;
    }
  }
  for (std::size_t index = 0; index < automaton.resumed.size(); ++index) {
    const Return step = automaton.return_at(index);
    if (is_dead[automaton.resumed[index]]) continue;
    const std::string label =
        fmt::format("{} closes {} from {}", inputs[step.input], inputs[step.caller.call], node_name(step.caller.state));
    arrows.push_back({step.from, automaton.resumed[index], inputs[step.input], {}, step.caller, label});
  }
  return arrows;
}

std::string dot_string(std::string text) {
  boost::replace_all(text, "\\", "\\\\");
  boost::replace_all(text, "\"", "\\\"");
  return '"' + text + '"';
}

/// Graphviz would draw what looks like an entity as another character.
std::string as_label(const std::string& text) {
  return text.find(';', text.find('&')) == std::string::npos ? text : boost::replace_all_copy(text, "&", "&amp;");
}

std::string dot_node(const Automaton& automaton, State state) {
  const std::string name = node_name(state);
  if (automaton.kind != Kind::Moore)
    return fmt::format("label={}, shape={}circle", name, accepts_in(automaton, state) ? "double" : "");
  const std::string& output = automaton.outputs[automaton.labels[state]];
  const std::string label = as_label(name + " | " + output);
  const std::string exact = state_output({{{"label", label}}}) == output ? "" : ", output=" + dot_string(output);
  return fmt::format("shape=box, style=rounded, label={}{}", dot_string(label), exact);
}

std::string dot_edge(const Automaton& automaton, const Arrow& arrow) {
  const std::string label = as_label(arrow.label);
  std::string text = "label=" + dot_string(label);
  const EdgeLabel read_back = edge_label({{{"label", label}}});
  if (read_back.inputs != std::vector{arrow.input} || read_back.output != arrow.output) {
    text += ", input=" + dot_string(arrow.input);
    if (arrow.output) text += ", output=" + dot_string(*arrow.output);
  }
  if (!arrow.caller) return text;
  return fmt::format("{}, call={}, caller={}", text, dot_string(automaton.inputs[arrow.caller->call]),
                     node_name(arrow.caller->state));
}

std::string mermaid_string(std::string_view text) { return '"' + mermaid_escaped(text) + '"'; }

std::string commented(std::string_view marker, std::string_view comment) {
  const std::string start = std::string(marker) + ' ';
  return start + boost::replace_all_copy(std::string(comment), "\n", '\n' + start) + '\n';
}

}  // namespace

std::string to_dot(const Automaton& automaton, std::string_view comment) {
  const Alphabet& inputs = automaton.inputs;
  const auto list = [&](const Word& symbols) {
    return dot_string(fmt::to_string(fmt::join(inputs.spell(symbols), " ")));
  };
  std::string text = commented("//", comment) + "digraph automaton {\n";
  if (inputs.is_pushdown())
    text += fmt::format("  calls={};\n  returns={};\n", list(inputs.calls), list(inputs.returns));
  for (State state = 0; state < automaton.size(); ++state)
    text += fmt::format("  {} [{}];\n", node_name(state), dot_node(automaton, state));
  for (const Arrow& arrow : arrows_of(automaton))
    text += fmt::format("  {} -> {} [{}];\n", node_name(arrow.from), node_name(arrow.to), dot_edge(automaton, arrow));
  return text +
         fmt::format("  __start0 [label=\"\", shape=none];\n  __start0 -> {};\n}}\n", node_name(automaton.initial));
}

std::string mermaid_escaped(std::string_view text) {
  std::string safe;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    const bool is_plain =
        byte >= 0x80 || std::isalnum(byte) != 0 || std::string_view(" /=,!").find(c) != std::string_view::npos;
    safe += is_plain ? std::string(1, c) : fmt::format("#{};", byte);
  }
  return safe;
}

std::string to_mermaid(const Automaton& automaton, std::string_view comment) {
  std::string text = "flowchart TD\n" + commented("  %%", comment);
  for (State state = 0; state < automaton.size(); ++state) {
    std::string name = node_name(state);
    if (automaton.kind == Kind::Moore) name += " | " + automaton.outputs[automaton.labels[state]];
    const std::size_t rings = accepts_in(automaton, state) ? 3 : 2;
    text += fmt::format("  s{}{}{}{}\n", state, std::string(rings, '('), mermaid_string(name), std::string(rings, ')'));
  }
  text += fmt::format("  start([start]) --> s{}\n", automaton.initial);
  for (const Arrow& arrow : arrows_of(automaton))
    text += fmt::format("  s{} -->|{}| s{}\n", arrow.from, mermaid_string(arrow.label), arrow.to);
  return text;
}

}  // namespace hypersafe::automata
