#include <fmt/format.h>

#include "report/page/page.hpp"
#include "report/phrases.hpp"

// The pages and sections that show runs without a verdict on a formula.
namespace hypersafe {
namespace report {
namespace {

/// Gives the table its marks before it is drawn.
using Marker = std::function<void(TraceTable&)>;

std::string section_with(const Context& context, const std::string& head, std::span<const ReachableFault::Path> paths,
                         const Marker& mark) {
  TraceTable table = table_of(context, paths, false);
  mark(table);
  std::vector<std::size_t> steps;
  const AllSignals all_signals = [&] { return table_of(context, paths, true).signals; };
  return fmt::format("<section{}>\n{}<div class=\"traces\">{}</div></section>\n", stepper_attributes(table), head,
                     timelines(context, nullptr, table, all_signals, steps));
}

Marker marking_last_step(const char* note) {
  return [note](TraceTable& table) {
    table.decisive_step = table.steps - 1;
    table.decisive_note = note;
  };
}

}  // namespace

std::string dead_end_section(const Context& context, const DeadEnd& dead_end) {
  return section_with(
      context,
      "<h2>A dead end</h2>\n" +
          paragraph(fmt::format("{} can reach a dead end, a state with no successor.", dead_end.model->name)),
      std::array{ReachableFault::Path{"", dead_end.model, dead_end.trace}}, marking_last_step("dead end"));
}

}  // namespace report

std::string to_html(const Context& context, const ReachableFault& fault) {
  using report::escaped;
  std::string head =
      R"(<h1><span class="verdict violated">&#10007; <span>error</span></span> A fault can be reached</h1>)";
  std::vector<Remark> remarks{fault.remark()};
  remarks.insert(remarks.end(), fault.notes().begin(), fault.notes().end());
  for (const auto& [place, message] : remarks) {
    head += report::paragraph(message);
    if (place.line != 0)
      head += fmt::format("<pre class=\"table\">{}:{}:{}\n{}\n{}</pre>\n", escaped(place.file), place.line,
                          place.column, escaped(place.excerpt), escaped(place.underline));
  }
  head += report::paragraph("No formula gets a verdict until this is mended.");
  return report::page_around(
      fault.paths()[0].model->name,
      fault.paths()[0].trace.empty()
          ? "<section>" + head + report::paragraph("This happens in an initial state.") + "</section>\n"
          : report::section_with(context, head + "<h2>How it is reached</h2>\n", fault.paths(),
                                 report::marking_last_step("the fault")));
}

std::string to_html(const Context& context, const Model& model, const Census& census, const Budget& budget,
                    Graphs graphs) {
  std::string html = fmt::format("<section><h1><code>{}</code></h1>\n", report::escaped(model.name));
  html += report::paragraph(fmt::format("Reachable states: {}{}", census.reason ? "at least " : "", census.states));
  if (census.reason) html += report::paragraph(report::why_stopped(*census.reason));
  if (!census.reason && !census.dead_end) html += report::paragraph("Each of them has a successor.");
  if (graphs == Graphs::Drawn) html += report::figure_of(context, model, budget);
  return report::page_around(
      model.name, html + "</section>\n" + (census.dead_end ? report::dead_end_section(context, *census.dead_end) : ""));
}

std::string to_html(const Context& context, const Model& model, const Witness& witness) {
  std::vector<ReachableFault::Path> paths;
  for (const Trace& trace : witness.traces) {
    paths.push_back({witness.traces.size() == 1 ? "" : fmt::format("#{}", paths.size() + 1), &model, trace});
    paths.back().trace.resize(witness.answer_length());
  }
  const std::optional<std::size_t> loop = witness.prefix ? std::nullopt : witness.loop;
  const std::string sequel =
      loop ? fmt::format("After step {} comes step {} again, for ever.", witness.length() - 1, *loop)
           : "These first steps are enough to show it.";
  const auto mark_loop = [&](report::TraceTable& table) { table.loop = loop; };
  return report::page_around("runs", report::section_with(context, report::paragraph(sequel), paths, mark_loop));
}

}  // namespace hypersafe
