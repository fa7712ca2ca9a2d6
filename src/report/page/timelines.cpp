#include <fmt/format.h>

#include <set>

#include "report/page/page.hpp"
#include "report/phrases.hpp"
#include "witness/truth.hpp"
#include "witness/unfolding.hpp"

namespace hypersafe::report {
namespace {

constexpr std::size_t kStaveCharacters = 84;
constexpr std::size_t kMostPageSteps = 1000;
constexpr std::size_t kMostPageCells = 100'000;

class Timelines {
 public:
  Timelines(const Context& context, const Checked& checked, const TraceTable& table)
      : checked_(checked), table_(table) {
    if (checked.result.blame) truth_.emplace(context, *checked.problem, checked.result.witness.value());
    const std::size_t signals = table.signals.size() + table.hidden_signals;
    if (table.hidden_signals == 0 || signals * table.traces.size() * table.steps > kMostPageCells) return;
    std::set<std::string> shown;
    for (const TraceTable::Signal& signal : table.signals) shown.insert(signal.name);
    minor_ = table_of(context, checked, true).signals;
    std::erase_if(minor_, [&](const TraceTable::Signal& signal) { return shown.contains(signal.name); });
  }

  std::string draw(std::vector<std::size_t>& shown_steps) {
    std::size_t widest = std::to_string(table_.steps).size();
    for (const TraceTable::Signal& signal : table_.signals) {
      for (const std::vector<std::string>& values : signal.values) {
        for (const std::string& value : values) widest = std::max(widest, display_width(value));
      }
    }
    const std::size_t most = std::max<std::size_t>(kStaveCharacters / (widest + 2), 2);
    const std::size_t staves = (table_.steps + most - 1) / most;
    const std::size_t length = (table_.steps + staves - 1) / staves;
    html_ =
        R"(<div class="controls"><button data-move="-1">&larr; Back</button><button data-move="1">Next &rarr;</button>)"
        R"(<output></output><input type="range" min="0" value="0" aria-label="Step">)";
    const auto add_jump = [&](std::optional<std::size_t> step, const std::string& note) {
      if (step && staves > 1)
        html_ += fmt::format(R"(<button data-go="{0}">{1} ({2})</button>)", *step, note, table_.label_of(*step));
    };
    add_jump(table_.divergence, "first difference");
    add_jump(table_.loop, "loop starts");
    add_jump(table_.decisive_step, table_.decisive_note);
    if (!minor_.empty())
      html_ += fmt::format(R"(<label><input type="checkbox"> {} more variables</label>)", minor_.size());
    html_ += "</div>\n";
    for (first_ = 0; first_ < table_.steps; first_ += length) {
      end_ = std::min(first_ + length, table_.steps);
      if (table_.steps > kMostPageSteps && !is_near_event(length)) continue;
      for (std::size_t step = first_; step < end_; ++step) shown_steps.push_back(step);
      draw_stave();
    }
    html_ += R"(<p class="quiet key"><span class="changed">changed</span> )";
    if (table_.divergence) html_ += R"(<span class="differs">differs between the runs</span> )";
    if (!table_.moments.empty()) html_ += R"(<span class="silent">a step that is not read</span> )";
    if (minor_.empty() && table_.hidden_signals != 0)
      html_ += fmt::format("Left out, as the trace is long: {}. --vcd writes all. ",
                           counted(table_.hidden_signals, "variable"));
    html_ += shown_steps.size() < table_.steps
                 ? "Only the steps near the marked ones are shown; --vcd writes all.</p>\n"
                 : "Step with the arrow keys, or click a column.</p>\n";
    return std::move(html_);
  }

 private:
  bool is_near_event(std::size_t distance) const {
    const std::array<std::optional<std::size_t>, 5> events{0, table_.steps - 1, table_.divergence, table_.decisive_step,
                                                           table_.loop};
    return std::any_of(events.begin(), events.end(),
                       [&](auto event) { return event && *event + distance >= first_ && *event < end_ + distance; });
  }

  void add_cell(std::size_t step, std::string_view classes, std::string_view content) {
    html_ += fmt::format(R"(<td data-step="{}" class="{}">{}</td>)", step, classes, content);
  }

  void draw_stave() {
    html_ += R"(<div class="stave"><table class="timeline"><thead><tr class="notes"><th scope="row" colspan="2"></th>)";
    for (std::size_t step = first_; step < end_; ++step) {
      std::vector<std::string> notes = table_.notes(step);
      for (std::string& note : notes) note.resize(std::min(note.find(':'), note.size()));
      html_ += fmt::format("<td>{}{}</td>", fmt::join(notes, ";<br>"), notes.empty() ? "" : "<br>&#9660;");
    }
    html_ += R"(</tr><tr><th scope="row" colspan="2">step</th>)";
    for (std::size_t step = first_; step < end_; ++step) {
      html_ += fmt::format(R"(<th scope="col" data-step="{0}" class="{1}">{2}</th>)", step,
                           table_.loop && step >= *table_.loop ? "in-loop" : "", table_.label_of(step));
    }
    html_ += "</tr></thead>\n";
    for (const TraceTable::Signal& signal : table_.signals) draw_signal(signal, "");
    for (const TraceTable::Signal& signal : minor_) draw_signal(signal, "minor");
    if (const std::optional<Blame>& blame = checked_.result.blame) {
      for (const std::uint32_t premise : checked_.result.premises) draw_truth(premise, false);
      draw_truth(blame->node, true);
    }
    for (const Claim& claim : checked_.result.claims) draw_claim(claim);
    html_ += "</table></div>\n";
  }

  void draw_signal(const TraceTable::Signal& signal, std::string_view classes) {
    html_ += fmt::format(R"(<tbody class="{}">)", classes);
    for (std::size_t trace = 0; trace < table_.traces.size(); ++trace) {
      html_ += "<tr>";
      if (trace == 0) {
        html_ +=
            fmt::format(R"(<th scope="row" class="name" rowspan="{}"><span>{}{}</span></th>)", table_.traces.size(),
                        escaped(signal.name), signal.is_input ? R"( <i class="quiet">input</i>)" : "");
      }
      html_ += fmt::format(R"(<th scope="row" class="trace">{}</th>)", escaped(table_.traces[trace]));
      for (std::size_t step = first_; step < end_ && !signal.values[trace].empty(); ++step) {
        if (!table_.position_at(step)) {
          add_cell(step, "silent", table_.step_of(trace, step) ? escaped(signal.values[trace][step]) : "");
          continue;
        }
        add_cell(
            step,
            fmt::format("{} {}", signal.changes(trace, step) ? "changed" : "", signal.differs(step) ? "differs" : ""),
            escaped(signal.values[trace][step]));
      }
      html_ += "</tr>";
    }
    html_ += "</tbody>\n";
  }

  void open_truth_row(std::uint32_t id, bool is_decisive) {
    constexpr std::size_t kLongestName = 400;
    const Span& span = checked_.problem->property.body.nodes[id].span;
    const std::string name = span.end - span.begin <= kLongestName ? span.summary(kLongestName)
                             : is_decisive                         ? "the part that is marked above"
                                                                   : "a premise above";
    html_ += fmt::format(
        R"(<tbody class="truth"><tr><th scope="row" colspan="2"><span><mark class="{}">{}</mark></span></th>)",
        is_decisive ? "decisive" : "premise", escaped(name));
  }

  void draw_claim(const Claim& claim) {
    const bool is_decisive = &claim == &checked_.result.claims.back();
    open_truth_row(claim.node, is_decisive);
    for (std::size_t step = first_; step < end_; ++step) {
      const bool is_claimed = step >= claim.first && step <= claim.last.value_or(step);
      add_cell(step, is_decisive && step == table_.decisive_step ? "decisive" : "",
               is_claimed ? fmt::to_string(claim.truth) : "");
    }
    html_ += "</tr></tbody>\n";
  }

  /// `G p` and `F p` show p at each step, as does a decisive condition. Anything else has one value, where it counts.
  void draw_truth(std::uint32_t id, bool is_decisive) {
    constexpr std::array kTruths{"false", "?", "true"};
    const Formula::Node& node = checked_.problem->property.body.nodes[id];
    const bool is_lasting = node.connective == Connective::Always || node.connective == Connective::Eventually;
    const std::uint32_t shown = is_lasting ? node.operands[0] : id;
    const bool is_by_step =
        is_lasting || (is_decisive && !witness::temporal_nodes(checked_.problem->property.body)[id]);
    if (!is_decisive && !is_lasting && first_ != 0) return;
    open_truth_row(shown, is_decisive);
    for (std::size_t step = first_; step < end_; ++step) {
      const std::optional<std::size_t> position = table_.position_at(step);
      const char* const value =
          position && (is_by_step || (is_decisive ? step == table_.decisive_step : *position == 0))
              ? kTruths[static_cast<std::size_t>(truth_->at(shown, *position))]
              : "";
      add_cell(step, is_decisive && step == table_.decisive_step ? "decisive" : "", value);
    }
    html_ += "</tr></tbody>\n";
  }

  const Checked& checked_;
  const TraceTable& table_;
  std::optional<witness::TruthTable> truth_;
  std::vector<TraceTable::Signal> minor_;
  std::string html_;
  std::size_t first_ = 0;
  std::size_t end_ = 0;
};

}  // namespace

std::string timelines(const Context& context, const Checked& checked, const TraceTable& table,
                      std::vector<std::size_t>& shown_steps) {
  return Timelines(context, checked, table).draw(shown_steps);
}

}  // namespace hypersafe::report
