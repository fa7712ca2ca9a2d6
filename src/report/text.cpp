#include <fmt/format.h>

#include "report/explanation.hpp"
#include "report/phrases.hpp"
#include "report/proof.hpp"
#include "report/text_table.hpp"

namespace hypersafe {
namespace {

using report::Ink;
using report::paint;

std::string draw_paths(const Context& context, std::span<const ReachableFault::Path> paths, std::string note,
                       const TextStyle& style) {
  report::TraceTable table = report::table_of(context, paths, style.all);
  table.decisive_step = table.steps - 1;
  table.decisive_note = std::move(note);
  return report::draw_table(table, style);
}

std::string draw_witness(const Context& context, const Checked& checked, const TextStyle& style) {
  std::string text = fmt::format("\n  {}:\n\n{}\n", report::caption_of(checked),
                                 report::draw_table(report::table_of(context, checked, style.all), style));
  const report::Explanation explanation = report::explain(context, checked);
  for (const std::string& premise : explanation.premises) text += fmt::format("  The premise holds: {}\n", premise);
  for (const auto& [lead, subformula, values] : explanation.statements) {
    text += fmt::format("  {}{}\n", lead, subformula.empty() ? "" : ' ' + paint(subformula, Ink::Bold, style));
    if (!values.empty()) text += fmt::format("    where {}\n", fmt::join(values, ", "));
  }
  for (const std::string& remark : explanation.remarks) text += fmt::format("  {}\n", remark);
  std::array<std::size_t, 2> widths{};
  for (const auto& [when, what, where] : explanation.path)
    widths = {std::max(widths[0], when.size()), std::max(widths[1], display_width(what))};
  for (const auto& [when, what, where] : explanation.path) {
    const bool is_aligned = widths[0] + widths[1] + where.size() + 8 <= style.width && !where.empty();
    text += fmt::format(
        "    {:{}}  {}{}\n", when, widths[0], what,
        where.empty() ? "" : std::string(2 + (is_aligned ? widths[1] - display_width(what) : 0), ' ') + where);
  }
  return text;
}

}  // namespace

std::string to_text(const Context& context, const DeadEnd& dead_end, const TextStyle& style) {
  return fmt::format(
      "\n  {} can reach a dead end, a state with no successor:\n\n{}", dead_end.model->name,
      draw_paths(context, std::array{ReachableFault::Path{"", dead_end.model, dead_end.trace}}, "dead end", style));
}

std::string to_text(const Context& context, std::span<const ReplayOutcome> outcomes, const TextStyle& style) {
  std::string text;
  for (const auto& [checked, flaw] : outcomes) {
    const char* const kind = checked.refutes() ? "a counterexample to" : "an example for";
    text += text.empty() ? "" : "\n";
    text +=
        flaw ? fmt::format("no longer {} {}: {}\n", kind, report::title_of(checked), *flaw)
             : fmt::format("still {} {}\n{}", kind, report::title_of(checked), draw_witness(context, checked, style));
  }
  return with_lines_broken(text, style);
}

std::string to_text(const Context& context, const Checked& checked, const TextStyle& style) {
  constexpr std::array kInks{Ink::Green, Ink::Red, Ink::Yellow};
  const Decision& result = checked.result;
  const Span& span = checked.problem->property.span;
  std::string verdict = report::headline_of(result);
  if (result.reason) verdict += fmt::format(" ({})", report::name_of(*result.reason));
  std::string text =
      fmt::format("{}: {} ({})\n  {}\n", paint(verdict, kInks[static_cast<std::size_t>(result.verdict)], style),
                  report::title_of(checked), report::place_of(span), span.summary(3 * style.width));
  for (const std::string& finding : report::findings_of(checked)) text += fmt::format("  {}\n", finding);
  if (result.leak_proof) text += fmt::format("  {}\n", fmt::join(report::summary_of(*result.leak_proof), "\n  "));
  if (result.witness) text += draw_witness(context, checked, style);
  if (result.dead_end) text += to_text(context, *result.dead_end, style);
  if (style.stats) text += fmt::format("\n  {}\n", fmt::join(report::stats_of(result.stats), "\n  "));
  return with_lines_broken(text, style);
}

std::string summary_of(std::span<const Checked> results, std::size_t unchecked_covers) {
  std::string line = results.size() > 1 ? report::counts_of(results) + '.' : "";
  if (unchecked_covers != 0)
    line += fmt::format("{}{} not checked; --cover does that.", line.empty() ? "" : " ",
                        unchecked_covers == 1 ? "1 cover was" : fmt::format("{} covers were", unchecked_covers));
  return line.empty() ? line : '\n' + line + '\n';
}

std::string to_text(const Context& context, const Census& census, const TextStyle& style) {
  const char* const bound = census.reason ? "at least " : "";
  std::string text =
      fmt::format("states: {0}{1}\ndiameter: {0}{2}\ndeadlock: {3}\n", bound, census.states, census.diameter,
                  census.dead_end ? "yes"
                  : census.reason ? "unknown"
                                  : "no");
  if (census.reason) text += to_text(*census.reason);
  return census.dead_end ? text + to_text(context, *census.dead_end, style) : text;
}

std::string to_text(Reason stop, const Stats& reached) {
  std::string text = fmt::format("unknown ({}): {}\n", report::name_of(stop), report::why_stopped(stop));
  if (reached.depth != 0) text += fmt::format("  {}\n", report::covered_by(reached));
  for (const std::string& line : report::summary_of(reached.registers)) text += fmt::format("  {}\n", line);
  return text;
}

std::string way_to(const Context& context, const ReachableFault& fault, const TextStyle& style) {
  if (fault.paths()[0].trace.empty()) return "this happens in an initial state";
  std::string table = draw_paths(context, fault.paths(), "the fault", style);
  table.pop_back();
  return "this is how it is reached\n" + table;
}

std::string to_text(const Context& context, const ReachableFault& fault, const TextStyle& style) {
  return Error(fault).with_note(way_to(context, fault, style)).render();
}

}  // namespace hypersafe
