#include <fmt/core.h>

#include <map>
#include <set>

#include "report/page/page.hpp"
#include "report/phrases.hpp"

namespace hypersafe::report {
namespace {

/// How the assignment starts that an arm is in.
std::string head_of(const CaseArm& arm) {
  if (arm.owner.empty()) return "";
  const char* const form = arm.place == CaseArm::Place::Initial ? "init({}) :="
                           : arm.place == CaseArm::Place::Step  ? "next({}) :="
                                                                : "{} :=";
  return fmt::format(fmt::runtime(form), arm.owner);
}

/// The span in bold, with some of what stands before it on its line, and with `head` if that has no assignment.
std::string in_its_line(const Span& span, const std::string& head) {
  constexpr std::size_t kLongest = 160;
  const std::string_view text = span.file->text();
  const std::size_t line_end = text.substr(0, span.begin).rfind('\n');
  std::size_t begin = line_end == std::string_view::npos ? 0 : line_end + 1;
  const std::size_t assigns = text.substr(begin, span.begin - begin).rfind(":=");
  const bool has_head = !head.empty() && assigns != std::string_view::npos;
  if (has_head) begin += assigns + 2;
  const bool is_cut = span.begin - begin > kLongest;
  const std::string before =
      is_cut ? "" : Span{span.file, static_cast<std::uint32_t>(begin), span.begin}.summary(kLongest);
  const char* const gap = is_cut || (!head.empty() && !has_head) ? "&hellip;" : "";
  return fmt::format("{} {} {} <b>{}</b>", escaped(head), gap, escaped(before), escaped(span.summary(kLongest)));
}

class SourceLines {
 public:
  SourceLines(const Context& context, const TraceTable& table) : evaluator_(context) {
    for (const TraceTable::Signal& signal : table.signals) shown_.insert(signal.name);
  }

  /// The arms that gave the shown signals their values at `step`, and the other assignments that changed one.
  std::string rows(const Model& model, const Witness& witness, std::size_t trace, const std::string& name,
                   std::size_t step) {
    const Valuation& now = witness.step_of(trace, step);
    std::map<std::string, std::pair<Span, std::string>> lines;
    const auto add_arms = [&](std::initializer_list<CaseArm::Place> places) {
      for (const CaseArm& arm : model.arms) {
        const bool is_wanted = std::find(places.begin(), places.end(), arm.place) != places.end() &&
                               (arm.owner.empty() || is_shown(arm.owner));
        // An inner arm comes after the arm that holds it, and says more.
        if (is_wanted && evaluator_(arm.taken).is(true)) lines[arm.owner] = {arm.span, head_of(arm)};
      }
    };
    const Valuation& before = witness.step_of(trace, step == 0 ? 0 : step - 1);
    for (const Assignment& assignment : (step == 0 ? model.initial : model.next).assignments) {
      const std::string& target = model.variables[assignment.target].name;
      const bool is_set = step == 0 || before[assignment.target] != now[assignment.target];
      if (is_set && is_shown(target) && assignment.span.file != nullptr)
        lines[model.outline.instances.empty() ? owner_of(target) : target] = {assignment.span, ""};
    }
    evaluator_.look_at(before, now);
    add_arms({step == 0 ? CaseArm::Place::Initial : CaseArm::Place::Step});
    const auto add_statements = [&](CaseArm::Place place) {
      for (const CaseArm& statement : model.statements) {
        if (statement.place == place && is_shown(statement.owner) && evaluator_(statement.taken).is(true))
          lines[statement.owner] = {statement.span, ""};
      }
    };
    if (step != 0) add_statements(CaseArm::Place::Step);
    evaluator_.look_at(now, witness.step_of(trace, step + 1));
    add_statements(CaseArm::Place::Always);
    add_arms({CaseArm::Place::Always, CaseArm::Place::Definition});
    std::string html;
    for (const auto& [owner, line] : lines) {
      const auto& [span, head] = line;
      std::string& cells = cells_[{span.file, span.begin, head}];
      if (cells.empty())
        cells =
            fmt::format(R"(<td class="place">{}</td><td>{}</td>)", escaped(place_of(span)), in_its_line(span, head));
      html += fmt::format(R"(<tr><th>{}</th><td class="owner">{}</td>{}</tr>)", escaped(name),
                          escaped(owner.empty() ? "constraint" : owner), cells);
    }
    return html;
  }

 private:
  /// A bit is shown as part of its word, and an element or a field as part of its array or record.
  std::string owner_of(std::string name) const {
    while (!shown_.contains(name) && name.find_first_of(".[") != std::string::npos)
      name.resize(name.find_last_of(".["));
    return name;
  }
  bool is_shown(const std::string& name) const { return shown_.contains(owner_of(name)); }

  Evaluator evaluator_;
  std::set<std::string> shown_;
  std::map<std::tuple<const SourceFile*, std::uint32_t, std::string>, std::string> cells_;
};

}  // namespace

std::string source_lines(const Context& context, const Checked& checked, const TraceTable& table,
                         std::span<const std::size_t> steps) {
  SourceLines lines(context, table);
  std::string html;
  for (const std::size_t step : steps) {
    std::string rows;
    for (std::size_t trace = 0; trace < table.traces.size(); ++trace) {
      if (const std::optional<std::size_t> own = table.step_of(trace, step))
        rows += lines.rows(*checked.problem->models[trace], checked.result.witness.value(), trace, table.traces[trace],
                           *own);
    }
    if (!rows.empty())
      html += fmt::format(R"(<div class="why" data-step="{0}"><h2>The lines that made {2}</h2>)"
                          R"(<table translate="no">{1}</table></div>)"
                          "\n",
                          step, rows, table.position_at(step) ? "step " + table.label_of(step) : "this silent step");
  }
  return "<div class=\"stack\">" + html + "</div>";
}

}  // namespace hypersafe::report
