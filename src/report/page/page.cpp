#include "report/page/page.hpp"

#include <fmt/format.h>

#include <map>

#include "base/collections.hpp"
#include "report/explanation.hpp"
#include "report/flow_rows.hpp"
#include "report/phrases.hpp"
#include "report/proof.hpp"

namespace hypersafe {
namespace report {
namespace {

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
  const Explanation explanation = explain(context, checked, SIZE_MAX - 1);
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
  if (explanation.path.empty()) return html;
  html += "<ol class=\"path\">\n";
  for (const auto& [when, what, where] : explanation.path)
    html += fmt::format("<li>{}: <code>{}</code> <code class=\"quiet\">{}</code></li>\n", when, escaped(what),
                        escaped(where));
  return html + "</ol>\n";
}

std::string registers_of(const LeakProof& proof) {
  std::string html = "<h2>Why it holds</h2>\n";
  for (const NameList& list : lists_of(proof)) {
    const std::string names = fmt::format("{}", fmt::join(*list.names, ", "));
    if (!names.empty()) html += fmt::format("<p>{}: <code>{}</code></p>\n", escaped(list.heading), escaped(names));
  }
  return html;
}

std::string verdict_of(const Decision& result) {
  constexpr std::array kSigns{"&#10003;", "&#10007;", "?"};
  const bool is_vacuous = result.verdict == Verdict::Holds && result.is_vacuous == true;
  return fmt::format(R"(<span class="verdict {}">{} <span>{}{}</span></span>)",
                     is_vacuous ? "vacuous" : name_of(result.verdict),
                     is_vacuous ? "!" : kSigns[static_cast<std::size_t>(result.verdict)], headline_of(result),
                     is_vacuous ? " vacuously" : "");
}

std::string sources_of(const Problem& problem) {
  std::vector<std::string> names;
  for (const Model* model : problem.models) {
    if (!contains(names, escaped(model->name))) names.push_back(escaped(model->name));
  }
  return fmt::format(R"(<p class="quiet">Formula: <code>{}</code> &emsp;Model: <code>{}</code></p>)",
                     escaped(place_of(problem.property.span)), fmt::join(names, ", "));
}

std::string verdict_list(std::span<const Checked> results) {
  std::string html = fmt::format("<nav><h1>{}</h1><ul>\n", counts_of(results));
  for (std::size_t place = 0; place < results.size(); ++place) {
    html += fmt::format(R"(<li>{} <a href="#p{}">{}</a></li>)", verdict_of(results[place].result), place,
                        escaped(title_of(results[place])));
  }
  return html + "</ul></nav>\n";
}

std::string flow_table(const FlowTable& table) {
  const FlowRows layout(table, false);
  const bool is_split = !table.split.empty();
  std::string html =
      fmt::format("<nav><h1>Flows</h1>{}<div class=\"flows\"><table>\n<tr>{}<th>{}</th>", paragraph(counts_of(table)),
                  is_split ? "<th>secret</th>" : "", escaped(layout.corner));
  for (const std::string& column : layout.columns) html += "<th scope=\"col\">" + escaped(column) + "</th>";
  for (const auto& [heading, cells] : layout.rows) {
    html += "</tr>\n<tr>" + (is_split ? "<th>" + escaped(cells[0]->secret) + "</th>" : "") + "<th scope=\"row\">" +
            escaped(heading) + "</th>";
    for (const FlowTable::Cell* cell : cells) {
      const std::string word =
          fmt::format(R"(<span class="verdict {}">{}</span>)", name_of(cell->verdict), word_for(*cell));
      html += "<td>" + (cell->result ? fmt::format(R"(<a href="#p{}">{}</a>)", *cell->result, word) : word) + "</td>";
    }
  }
  return html + "</tr>\n</table></div></nav>\n";
}

std::string section_of(Context& context, const Checked& checked, const std::string& title, std::size_t place,
                       const Budget& budget, Graphs graphs) {
  const Decision& result = checked.result;
  std::string attributes = fmt::format(R"( id="p{}" class="{}")", place, checked.refutes() ? "" : "example");
  std::string panel;
  std::vector<std::size_t> steps;
  std::string html = fmt::format("<h1>{} {}</h1>{}", verdict_of(result), escaped(title), sources_of(*checked.problem));
  html += marked_formula(checked);
  for (const std::string& finding : findings_of(checked)) html += paragraph(finding);
  if (result.leak_proof) html += registers_of(*result.leak_proof);
  if (result.witness) {
    const TraceTable table = table_of(context, checked, false);
    attributes += stepper_attributes(table);
    html += explanation_of(context, checked);
    panel = "<div class=\"traces\"><h2>" + escaped(caption_of(checked)) + "</h2>\n" +
            timelines(
                context, &checked, table, [&] { return table_of(context, checked, true).signals; }, steps);
    panel += source_lines(context, checked, table, steps) + "</div>\n";
  } else if (result.stats.states != 0) {
    html += "<h2>What was explored</h2>\n<ul>";
    // What the reductions saved is for the experts, who have --stats.
    Stats sizes = result.stats;
    sizes.savings.clear();
    for (const std::string& line : stats_of(sizes)) html += "<li>" + escaped(line) + "</li>";
    html += "</ul>\n";
  }
  if (graphs == Graphs::Drawn) panel += figures(context, checked, steps, fmt::format("p{}", place), budget);
  return fmt::format("<section{}>\n{}<div class=\"panels\">{}</div></section>\n{}", attributes, html, panel,
                     result.dead_end ? dead_end_section(context, *result.dead_end) : "");
}

}  // namespace

std::string paragraph(std::string_view text) { return fmt::format("<p>{}</p>\n", escaped(text)); }

std::string page_around(const std::string& subject, const std::string& body) {
  return fmt::format(
      "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n<meta name=\"viewport\" "
      "content=\"width=device-width\">\n"
      "<link rel=\"icon\" href=\"data:,\">\n<title>hypersafe: {}</title>\n<style>{}</style>\n</head>\n<body>\n{}"
      "<script>{}</script>\n</body>\n</html>\n",
      escaped(subject), kPageStyle, body, kPageScript);
}

std::string stepper_attributes(const TraceTable& table) {
  return fmt::format(R"( data-start="{}")", table.decisive_step.value_or(0)) +
         (table.loop ? fmt::format(R"( data-loop="{}")", *table.loop) : "");
}

std::string escaped(std::string_view text) {
  std::string html;
  for (const char c : text)
    html +=
        std::string_view("&<>\"'").find(c) != std::string_view::npos ? fmt::format("&#{};", int{c}) : std::string(1, c);
  return html;
}

}  // namespace report

std::string to_html(Context& context, std::span<const Checked> results, const Budget& budget, Graphs graphs) {
  std::string body = results.size() > 1 ? report::verdict_list(results) : "";
  for (std::size_t place = 0; place < results.size(); ++place)
    body += report::section_of(context, results[place], report::title_of(results[place]), place, budget, graphs);
  return report::page_around(results[0].problem->models[0]->name, body);
}

std::string to_html(Context& context, const FlowTable& table, const Budget& budget) {
  std::string body = report::flow_table(table);
  for (const FlowTable::Cell& cell : table.cells) {
    if (!cell.result) continue;
    const std::string title =
        fmt::format("from {} to {}{}", cell.secret, cell.output,
                    table.split.empty() ? "" : fmt::format(", while {} = {}", table.split, cell.value));
    body += report::section_of(context, table.results[*cell.result], title, *cell.result, budget, Graphs::Drawn);
  }
  return report::page_around("flows", body);
}

}  // namespace hypersafe
