#include <fmt/format.h>

#include "formats/dot/dot.hpp"
#include "report/graph/drawing.hpp"
#include "report/graph/layout.hpp"

namespace hypersafe {
namespace report {
namespace {

const char* path_colour(const Drawing& drawing) { return drawing.is_example ? "#14632f" : "#b3261e"; }

/// Graphviz reads both backslash escapes and HTML entities in a label.
std::string dot_text(std::span<const std::string> lines, const char* line_end) {
  std::string text;
  for (const std::string& line : lines) {
    for (const char c : line) {
      if (c == '"' || c == '\\') text += '\\';
      text += c == '&' ? "&amp;" : std::string(1, static_cast<unsigned char>(c) < ' ' ? ' ' : c);
    }
    text += line_end;
  }
  return '"' + text + '"';
}

std::string to_dot(const Drawing& drawing, std::string_view prefix) {
  std::string text = fmt::format(
      "digraph {0} {{\n  id=\"{0}\"; fontname=\"sans-serif\"; label={1}; labeljust=l;\n"
      "  node [shape=box, style=rounded, fontname=\"sans-serif\", fontsize=12];\n  edge [fontname=\"sans-serif\", "
      "fontsize=11];\n",
      prefix, dot_text(drawing.legend, "\\l"));
  const std::string on_path = fmt::format(", penwidth=3, color=\"{}\"", path_colour(drawing));
  for (std::size_t i = 0; i < drawing.nodes.size(); ++i) {
    const Drawing::Node& node = drawing.nodes[i];
    text += fmt::format("  n{0} [id=\"{1}{0}\", label={2}{3}{4}{5}];\n", i, prefix, dot_text(node.lines, "\\n"),
                        node.is_on_path ? on_path : "", node.is_bad ? ", peripheries=2, class=bad" : "",
                        node.is_cut ? ", style=\"rounded,dashed\"" : "");
    if (node.is_initial)
      text += fmt::format("  start{0} [shape=point, style=solid, label=\"\"];\n  start{0} -> n{0};\n", i);
  }
  for (const Drawing::Edge& edge : drawing.edges) {
    text += fmt::format("  n{} -> n{} [label={}{}{}];\n", edge.source, edge.target,
                        dot_text(std::array{edge.label.empty() ? "" : ' ' + edge.label}, ""),
                        edge.is_on_path ? on_path : "", edge.waits ? ", style=dashed" : "");
  }
  return text + "}\n";
}

std::string mermaid_text(std::span<const std::string> lines) {
  std::string text;
  for (const std::string& line : lines) text += (text.empty() ? "" : "<br>") + automata::mermaid_escaped(line);
  return '"' + (text.empty() ? " " : text) + '"';
}

std::string to_mermaid(const Drawing& drawing) {
  std::string text = "flowchart TD\n";
  for (std::size_t i = 0; i < drawing.nodes.size(); ++i) {
    const Drawing::Node& node = drawing.nodes[i];
    text +=
        fmt::format("  n{}{}{}{}\n", i, node.is_bad ? "[[" : "(", mermaid_text(node.lines), node.is_bad ? "]]" : ")");
    if (node.is_initial) text += fmt::format("  start{0}((\" \")) --> n{0}\n", i);
    if (node.is_on_path) text += fmt::format("  style n{} stroke:{},stroke-width:4px\n", i, path_colour(drawing));
    if (node.is_cut) text += fmt::format("  style n{} stroke-dasharray:5 5\n", i);
  }
  for (const Drawing::Edge& edge : drawing.edges) {
    text += fmt::format("  n{} {}{} n{}\n", edge.source,
                        edge.is_on_path ? "==>"
                        : edge.waits    ? "-.->"
                                        : "-->",
                        edge.label.empty() ? "" : '|' + mermaid_text({&edge.label, 1}) + '|', edge.target);
  }
  if (!drawing.legend.empty()) text += fmt::format("  legend[{}]\n", mermaid_text(drawing.legend));
  return text;
}

}  // namespace

std::string render(const Drawing& drawing, GraphFormat format, const Budget& budget, std::string_view prefix) {
  if (format == GraphFormat::Mermaid) return to_mermaid(drawing);
  return format == GraphFormat::Dot ? to_dot(drawing, prefix) : lay_out(std::array{to_dot(drawing, prefix)}, budget);
}

// No label can hold these tags, since Graphviz escapes its text.
std::vector<std::string> render_all(std::span<const Drawing> drawings, const Budget& budget, std::string_view prefix) {
  constexpr std::string_view kEnd = "</svg>";
  std::vector<std::string> graphs;
  for (std::size_t i = 0; i < drawings.size(); ++i)
    graphs.push_back(to_dot(drawings[i], fmt::format("{}{}n", prefix, i)));
  const std::string documents = lay_out(graphs, budget);
  std::vector<std::string> elements;
  for (std::size_t at = documents.find("<svg"); at != std::string::npos; at = documents.find("<svg", at + 1))
    elements.push_back(documents.substr(at, documents.find(kEnd, at) + kEnd.size() - at));
  return elements;
}

}  // namespace report

std::string draw_graph(Context& context, const Model& model, const Checked* checked, const GraphRequest& request,
                       const Budget& budget) {
  using Subject = GraphRequest::Subject;
  if (request.subject != Subject::Model && checked->problem->property.alternates()) {
    throw Error(
        "a formula with both forall and exists has no single monitor or product; draw the model with --show model");
  }
  if (request.subject == Subject::Product && checked->problem->property.skips_steps())
    throw Error("runs that are read with 'at' have no product in lockstep; draw the model with --show model");
  const std::optional<report::Drawing> drawing =
      request.subject == Subject::Model     ? report::model_drawer(context, model, checked, budget)({request.around})
      : request.subject == Subject::Product ? report::product_drawer(context, *checked, budget)({request.around})
                                            : report::draw_monitor(context, *checked, budget);
  if (drawing) return report::render(*drawing, request.format, budget);
  const char* const advice =
      request.subject == Subject::Monitor ? ""
      : request.around                    ? "; try a smaller --around"
                       : "; --around N draws what lies within N steps of the counterexample, or else of the start";
  throw Error(fmt::format("the graph is too large to read: it has over {} states, or too many steps{}",
                          report::kMostDrawnNodes, advice));
}

}  // namespace hypersafe
