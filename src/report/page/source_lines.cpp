#include <fmt/core.h>

#include <map>
#include <set>

#include "report/page/page.hpp"
#include "report/phrases.hpp"

namespace hypersafe::report {
namespace {

class SourceLines {
 public:
  SourceLines(const Context& context, const TraceTable& table) : evaluator_(context) {
    for (const TraceTable::Signal& signal : table.signals) shown_.insert(signal.name);
  }

  /// The arms that gave the shown signals their values at `step`, and the other assignments that changed one.
  std::string rows(const Model& model, const Witness& witness, std::size_t trace, const std::string& name,
                   std::size_t step) {
    const Valuation& now = witness.step_of(trace, step);
    std::map<std::string, Span> lines;
    const auto add_arms = [&](std::initializer_list<CaseArm::Place> places) {
      for (const CaseArm& arm : model.arms) {
        const bool is_wanted = std::find(places.begin(), places.end(), arm.place) != places.end() &&
                               (arm.owner.empty() || is_shown(arm.owner));
        // An inner arm comes after the arm that holds it, and says more.
        if (is_wanted && evaluator_(arm.taken).is(true)) lines[arm.owner] = arm.span;
      }
    };
    const Valuation& before = witness.step_of(trace, step == 0 ? 0 : step - 1);
    for (const Assignment& assignment : (step == 0 ? model.initial : model.next).assignments) {
      const std::string& target = model.variables[assignment.target].name;
      const bool is_set = step == 0 || before[assignment.target] != now[assignment.target];
      if (is_set && is_shown(target) && assignment.span.file != nullptr) lines[owner_of(target)] = assignment.span;
    }
    evaluator_.look_at(before, now);
    add_arms({step == 0 ? CaseArm::Place::Initial : CaseArm::Place::Step});
    evaluator_.look_at(now, witness.step_of(trace, step + 1));
    add_arms({CaseArm::Place::Always, CaseArm::Place::Definition});
    std::string html;
    for (const auto& [owner, span] : lines) {
      std::string& cells = cells_[{span.file, span.begin}];
      if (cells.empty())
        cells = fmt::format("<td>{}</td><td>{}</td>", escaped(place_of(span)), escaped(span.summary(120)));
      html += fmt::format("<tr><th>{}</th><td>{}</td>{}</tr>", escaped(name),
                          escaped(owner.empty() ? "constraint" : owner), cells);
    }
    return html;
  }

 private:
  /// A bit is shown as part of its word.
  std::string owner_of(const std::string& name) const {
    return shown_.contains(name) ? name : name.substr(0, name.rfind('['));
  }
  bool is_shown(const std::string& name) const { return shown_.contains(owner_of(name)); }

  Evaluator evaluator_;
  std::set<std::string> shown_;
  std::map<std::pair<const SourceFile*, std::uint32_t>, std::string> cells_;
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
      html += fmt::format(R"(<div class="why" data-step="{0}"><h2>The lines that made {2}</h2><table>{1}</table></div>)"
                          "\n",
                          step, rows, table.position_at(step) ? "step " + table.label_of(step) : "this silent step");
  }
  return html;
}

}  // namespace hypersafe::report
