#include "report/page/page.hpp"

#include <fmt/format.h>

#include <map>

#include "report/explanation.hpp"
#include "report/graph/drawing.hpp"
#include "report/phrases.hpp"
#include "report/proof.hpp"
#include "system/child.hpp"

namespace hypersafe {
namespace report {
namespace {

constexpr double kSecondsPerGraph = 3;
constexpr std::size_t kMostNodesOnPage = 40;
constexpr std::size_t kMostNodesScaled = 16;

std::string paragraph(std::string_view text) { return fmt::format("<p>{}</p>\n", escaped(text)); }

/// The formula as it was written, with its premises and its decisive part marked.
std::string marked_formula(const Checked& checked) {
  const Property& property = checked.problem->property;
  std::multimap<std::uint32_t, std::string> tags;
  const auto mark = [&](std::uint32_t node, const char* kind) {
    const Span& span = property.body.nodes[node].span;
    if (span.file != property.span.file || span.begin < property.span.begin || span.end > property.span.end) return;
    tags.emplace(span.begin, fmt::format(R"(<mark class="{}">)", kind));
    tags.emplace(span.end, "</mark>");
  };
  for (const std::uint32_t premise : checked.result.premises) mark(premise, "premise");
  if (checked.result.blame) mark(checked.result.blame->node, "decisive");
  if (!checked.result.claims.empty()) mark(checked.result.claims.back().node, "decisive");
  std::string html = "<pre>";
  Span rest = property.span;
  for (const auto& [offset, tag] : tags) {
    html += escaped(Span{rest.file, rest.begin, offset}.text()) + tag;
    rest.begin = offset;
  }
  return html + escaped(rest.text()) + "</pre>\n";
}

std::string explanation_of(const Context& context, const Checked& checked) {
  const Explanation explanation = explain(context, checked);
  std::string html;
  for (const std::string& premise : explanation.premises) {
    html += fmt::format(R"(<p>The premise holds: <mark class="premise"><code>{}</code></mark></p>)", escaped(premise));
  }
  for (const auto& [lead, subformula, values] : explanation.statements) {
    html += "<p>" + escaped(lead);
    if (!subformula.empty())
      html += fmt::format(R"( <mark class="decisive"><code>{}</code></mark>)", escaped(subformula));
    if (!values.empty()) html += " where <code>" + escaped(fmt::format("{}", fmt::join(values, ", "))) + "</code>";
    html += "</p>\n";
  }
  for (const std::string& remark : explanation.remarks) html += paragraph(remark);
  return html;
}

/// `draw(around)` gives the graph. A large one is cut down to the part around the witness.
template <class Draw>
std::string figure(const std::string& title, const std::string& prefix, bool has_witness, const Budget& budget,
                   Draw draw) {
  std::string html;
  budget.attempt(kSecondsPerGraph, [&](const Budget& brief) {
    for (const std::optional<std::size_t> around : std::initializer_list<std::optional<std::size_t>>{{}, 1, 0}) {
      if (around && !has_witness) return;
      const std::optional<Drawing> drawing = draw(around, brief);
      if (!drawing || drawing->nodes.size() > kMostNodesOnPage) continue;
      std::string key = around ? "Dashed states have further steps. " : "";
      if (std::any_of(drawing->edges.begin(), drawing->edges.end(),
                      [](const Drawing::Edge& edge) { return edge.waits; })) {
        key += "A counterexample cannot take only dashed steps for ever.";
      }
      const std::string svg = render(*drawing, GraphFormat::Svg, brief, prefix);
      html = fmt::format(R"(<figure><h2>{}{}</h2><p class="quiet">{}{}</p><div class="{}">{}</div>)", escaped(title),
                         around ? ", around these runs" : "", has_witness ? "Thick lines are the path. " : "", key,
                         drawing->nodes.size() > kMostNodesScaled ? "large" : "", svg.substr(svg.find("<svg")));
      for (const auto& [name, nodes] : drawing->paths) {
        html += fmt::format(R"(<span hidden data-prefix="{}" data-path="{}">{}</span>)", prefix, fmt::join(nodes, " "),
                            name.empty() ? "now" : escaped(name));
      }
      html += "</figure>\n";
      return;
    }
  });
  return html;
}

std::string graphs_of(Context& context, const Checked& checked, const Budget& budget) {
  const Problem& problem = *checked.problem;
  if (checked.result.reason && !checked.result.witness) return "";
  if (!find_program("dot"))
    return R"(<p class="quiet">With Graphviz installed (the package graphviz), small models are also drawn here.</p>)";
  const bool has_witness = checked.result.witness.has_value();
  std::string html;
  try {
    for (auto model = problem.models.begin(); model != problem.models.end(); ++model) {
      if (std::find(problem.models.begin(), model, *model) != model) continue;
      html +=
          figure(problem.models.front() == problem.models.back() ? "The model" : (*model)->name,
                 fmt::format("p{}m{}n", checked.number, model - problem.models.begin()), has_witness, budget,
                 [&](auto around, const Budget& own) { return draw_model(context, **model, &checked, around, own); });
    }
    if (problem.property.has_product()) {
      html += figure("The product with the monitor", fmt::format("p{}n", checked.number), has_witness, budget,
                     [&](auto around, const Budget& own) { return draw_product(context, checked, around, own); });
    }
  } catch (const Error& error) {
    html += paragraph(std::string("A graph is left out: ") + error.what());
  }
  return html;
}

std::string registers_of(const LeakProof& proof) {
  std::string html = "<h2>Why it holds</h2>\n";
  for (const RegisterList& list : lists_of(proof)) {
    const std::string names = fmt::format("{}", fmt::join(*list.names, ", "));
    if (!names.empty()) html += fmt::format("<p>{}: <code>{}</code></p>\n", escaped(list.heading), escaped(names));
  }
  return html;
}

std::string dead_end_of(const Context& context, const DeadEnd& dead_end) {
  return "<h2>A dead end</h2>\n<pre>" + escaped(to_text(context, dead_end, {})) + "</pre>\n";
}

std::string section_of(Context& context, const Checked& checked, const Budget& budget) {
  constexpr std::array kSigns{"&#10003;", "&#10007;", "?"};
  const Result& result = checked.result;
  std::string attributes;
  std::string panel;
  std::string html =
      fmt::format(R"(<h1><span class="verdict {1}">{0} {5}</span> {2}</h1><p class="quiet">{3} on {4}</p>)"
                  "\n",
                  kSigns[static_cast<std::size_t>(result.verdict)], name_of(result.verdict), escaped(title_of(checked)),
                  escaped(place_of(checked.problem->property.span)), escaped(checked.problem->models[0]->name),
                  headline_of(result));
  html += marked_formula(checked);
  for (const std::string& finding : findings_of(checked)) html += paragraph(finding);
  if (result.leak_proof) html += registers_of(*result.leak_proof);
  if (result.witness) {
    const TraceTable table = table_of(context, checked, false);
    attributes = fmt::format(R"( data-start="{}")", table.decisive_step.value_or(0));
    if (table.loop) attributes += fmt::format(R"( data-loop="{}")", *table.loop);
    std::vector<std::size_t> steps;
    html += explanation_of(context, checked);
    panel = "<div class=\"traces\"><h2>" + escaped(caption_of(checked)) + "</h2>\n" +
            timelines(context, checked, table, steps);
    panel += source_lines(context, checked, table, steps) + "</div>\n";
  } else if (result.stats.states != 0) {
    html += "<h2>What was explored</h2>\n<ul>";
    for (const std::string& line : stats_of(result.stats)) html += "<li>" + escaped(line) + "</li>";
    html += "</ul>\n";
  }
  if (result.dead_end) html += dead_end_of(context, *result.dead_end);
  return fmt::format("<section{}>\n{}<div class=\"panels\">{}{}</div></section>\n", attributes, html, panel,
                     graphs_of(context, checked, budget));
}

}  // namespace

std::string escaped(std::string_view text) {
  std::string html;
  for (const char c : text)
    html +=
        std::string_view("&<>\"'").find(c) != std::string_view::npos ? fmt::format("&#{};", int{c}) : std::string(1, c);
  return html;
}

}  // namespace report

std::string to_html(Context& context, std::span<const Checked> results, const Budget& budget) {
  std::string html = fmt::format(
      "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n<meta name=\"viewport\" "
      "content=\"width=device-width\">\n"
      "<link rel=\"icon\" href=\"data:,\">\n<title>hypersafe: {}</title>\n<style>{}</style>\n</head>\n<body>\n",
      report::escaped(results[0].problem->models[0]->name), report::kPageStyle);
  for (const Checked& checked : results) html += report::section_of(context, checked, budget);
  return html + "<script>" + report::kPageScript + "</script>\n</body>\n</html>\n";
}

}  // namespace hypersafe
