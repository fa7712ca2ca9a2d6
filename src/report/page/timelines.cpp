#include <fmt/format.h>

#include <set>

#include "formats/scanner.hpp"
#include "report/page/page.hpp"
#include "report/phrases.hpp"
#include "witness/truth.hpp"
#include "witness/unfolding.hpp"

namespace hypersafe::report {
namespace {

constexpr std::size_t kStaveCharacters = 84;
constexpr std::size_t kMostPageSteps = 1000;
constexpr std::size_t kMostPageCells = 100'000;

/// Splits a wide number into its digits, and an array or a record into its items. Anything else is one piece.
std::vector<std::string_view> pieces_of(std::string_view value) {
  constexpr std::size_t kShortestWideValue = 6;
  const bool is_number = value.size() >= kShortestWideValue && is_digit(value[value[0] == '-' ? 1 : 0]);
  const bool is_compound = value.starts_with('[') || value.starts_with('{');
  std::vector<std::string_view> pieces;
  while (!value.empty()) {
    const std::size_t length = is_number     ? 1
                               : is_compound ? std::max<std::size_t>(value.find_first_of(" ,[]{}"), 1)
                                             : value.size();
    value.remove_prefix(pieces.emplace_back(value.substr(0, length)).size());
  }
  return pieces;
}

/// Gives a value with those of its pieces marked in which another run differs. Numbers line up at their last digits.
std::string with_differences(const TraceTable::Signal& signal, std::size_t trace, std::size_t step) {
  const std::string& value = signal.values[trace][step];
  const std::vector<std::string_view> own = pieces_of(value);
  if (own.size() < 2 || !signal.differs(step)) return escaped(value);
  const bool is_number = own[0] != "[" && own[0] != "{";
  std::vector<bool> differs(own.size());
  for (const std::vector<std::string>& values : signal.values) {
    if (values.empty()) continue;
    const std::string_view text = values[step];
    const std::vector<std::string_view> other = pieces_of(text);
    if (!is_number && other.size() != own.size()) return escaped(value);
    // A prefix such as 0x is no digit.
    const auto prefix = [](std::string_view number) { return number.find_last_of("x_") + 1; };
    for (std::size_t i = is_number ? prefix(value) : 0; i < own.size(); ++i) {
      const std::size_t from_end = own.size() - i;
      const std::string_view theirs = !is_number                               ? other[i]
                                      : from_end <= text.size() - prefix(text) ? text.substr(text.size() - from_end, 1)
                                                                               : "0";
      differs[i] = differs[i] || own[i] != theirs;
    }
  }
  std::string html;
  for (std::size_t i = 0; i < own.size(); ++i) {
    if (differs[i] && (i == 0 || !differs[i - 1])) html += "<u>";
    html += escaped(own[i]);
    if (differs[i] && (i + 1 == own.size() || !differs[i + 1])) html += "</u>";
  }
  return html;
}

class Timelines {
 public:
  Timelines(const Context& context, const Checked* checked, const TraceTable& table, const AllSignals& all_signals)
      : checked_(checked), table_(table) {
    if (checked != nullptr && checked->result.blame)
      truth_.emplace(context, *checked->problem, checked->result.witness.value());
    const std::size_t signals = table.signals.size() + table.hidden_signals;
    if (table.hidden_signals == 0 || signals * table.traces.size() * table.steps > kMostPageCells) return;
    std::set<std::string> shown;
    for (const TraceTable::Signal& signal : table.signals) shown.insert(signal.name);
    minor_ = all_signals();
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
    html_ = fmt::format(
        R"(<div class="controls"><button data-move="-1">&larr; Back</button><button data-move="1">Next &rarr;</button>)"
        R"(<output><span class="unread" hidden>A silent step</span><span class="read">Step <span></span></span> )"
        R"(<span>(last: {})</span></output><input type="range" min="0" value="0" aria-label="Step">)",
        table_.label_of(table_.steps - 1));
    const auto add_jump = [&](std::optional<std::size_t> step, const std::string& note) {
      if (step && staves > 1)
        html_ += fmt::format(R"(<button data-go="{0}"><span>{1}</span> ({2})</button>)", *step, note,
                             table_.label_of(*step));
    };
    add_jump(table_.divergence, "first difference");
    add_jump(table_.loop, "loop starts");
    add_jump(table_.decisive_step, table_.decisive_note);
    if (!minor_.empty())
      html_ += fmt::format(R"(<label><input type="checkbox"> {} more variables</label>)", minor_.size());
    html_ += "</div>\n<div class=\"stack\">";
    for (first_ = 0; first_ < table_.steps; first_ += length) {
      end_ = std::min(first_ + length, table_.steps);
      if (table_.steps > kMostPageSteps && !is_near_event(length)) continue;
      for (std::size_t step = first_; step < end_; ++step) shown_steps.push_back(step);
      draw_stave();
    }
    html_ += "</div>\n";
    draw_key(shown_steps.size() < table_.steps);
    return std::move(html_);
  }

 private:
  void draw_key(bool has_gaps) {
    html_ += R"(<p class="quiet key"><span class="changed">changed</span> )";
    if (table_.divergence) html_ += R"(<span class="differs">differs between the runs</span> )";
    if (has_marked_pieces_) html_ += "<u>the part that differs</u> ";
    if (!table_.moments.empty()) html_ += R"(<span class="silent">a step that is not read</span> )";
    if (has_waits_) html_ += R"(<span class="silent waits">this run takes no step, and waits for the others</span> )";
    html_ += "</p>\n";
    if (!minor_.empty()) {
      html_ += fmt::format(R"(<p class="quiet unprinted">Left out: {}. Tick the box on the page to print all.</p>)",
                           counted(minor_.size(), "variable"));
    } else if (table_.hidden_signals != 0) {
      html_ += fmt::format(R"(<p class="quiet">Left out, as the trace is long: {}. --vcd writes all.</p>)",
                           counted(table_.hidden_signals, "variable"));
    }
    html_ += has_gaps ? R"(<p class="quiet">Only the steps near the marked ones are shown; --vcd writes all.</p>)"
                      : R"(<p class="quiet advice">Step with the arrow keys, or click a column.</p>)";
  }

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
      html_ += fmt::format("<td>{}{}</td>", fmt::join(notes, "<br>"), notes.empty() ? "" : "<br>&#9660;");
    }
    html_ += R"(</tr><tr><th scope="row" colspan="2">step</th>)";
    for (std::size_t step = first_; step < end_; ++step) {
      html_ += fmt::format(R"(<th scope="col" data-step="{0}" class="{1}">{2}</th>)", step,
                           table_.loop && step >= *table_.loop ? "in-loop" : "", table_.label_of(step));
    }
    html_ += "</tr></thead>\n";
    for (const TraceTable::Signal& signal : table_.signals) draw_signal(signal, "");
    for (const TraceTable::Signal& signal : minor_) draw_signal(signal, "minor");
    if (checked_ != nullptr) draw_formula(checked_->result);
    html_ += "</table></div>\n";
  }

  void draw_formula(const Decision& result) {
    if (const std::optional<Blame>& blame = result.blame) {
      for (const std::uint32_t premise : result.premises) draw_truth(premise, false);
      draw_truth(blame->node, true);
    }
    for (const Claim& claim : result.claims) draw_claim(claim);
  }

  void draw_signal(const TraceTable::Signal& signal, std::string_view classes) {
    html_ += fmt::format(R"(<tbody class="{}" translate="no">)", classes);
    for (std::size_t trace = 0; trace < table_.traces.size(); ++trace) {
      html_ += "<tr>";
      if (trace == 0) {
        html_ +=
            fmt::format(R"(<th scope="row" class="name" rowspan="{}"><span>{}{}</span></th>)", table_.traces.size(),
                        escaped(signal.name), signal.is_input ? R"( <i class="quiet" translate="yes">input</i>)" : "");
      }
      html_ += fmt::format(R"(<th scope="row" class="trace">{}</th>)", escaped(table_.traces[trace]));
      for (std::size_t step = first_; step < end_ && !signal.values[trace].empty(); ++step)
        draw_value(signal, trace, step);
      html_ += "</tr>";
    }
    html_ += "</tbody>\n";
  }

  void draw_value(const TraceTable::Signal& signal, std::size_t trace, std::size_t step) {
    if (!table_.step_of(trace, step)) {
      has_waits_ = true;
      return add_cell(step, "silent waits", "");
    }
    std::vector<std::string_view> classes;
    if (!table_.position_at(step)) classes.emplace_back("silent");
    if (signal.changes(trace, step)) classes.emplace_back("changed");
    if (signal.differs(step)) classes.emplace_back("differs");
    const std::string value = with_differences(signal, trace, step);
    has_marked_pieces_ |= value.find("<u>") != std::string::npos;
    add_cell(step, fmt::to_string(fmt::join(classes, " ")), value);
  }

  void open_truth_row(std::uint32_t id, bool is_decisive) {
    constexpr std::size_t kLongestName = 400;
    const Span& span = checked_->problem->property.body.nodes[id].span;
    const bool is_quoted = span.end - span.begin <= kLongestName;
    const std::string name = is_quoted     ? span.summary(kLongestName)
                             : is_decisive ? "the part that is marked above"
                                           : "a premise above";
    html_ += fmt::format(
        R"(<tbody class="truth"><tr><th scope="row" colspan="2"><span><mark class="{}"{}>{}</mark></span></th>)",
        is_decisive ? "decisive" : "premise", is_quoted ? R"( translate="no")" : "", escaped(name));
  }

  void draw_claim(const Claim& claim) {
    const bool is_decisive = &claim == &checked_->result.claims.back();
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
    const Formula::Node& node = checked_->problem->property.body.nodes[id];
    const bool is_lasting = node.connective == Connective::Always || node.connective == Connective::Eventually;
    const std::uint32_t shown = is_lasting ? node.operands[0] : id;
    const bool is_by_step =
        is_lasting || (is_decisive && !witness::temporal_nodes(checked_->problem->property.body)[id]);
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

  /// The runs to a dead end or a fault have none.
  const Checked* checked_;
  const TraceTable& table_;
  std::optional<witness::TruthTable> truth_;
  std::vector<TraceTable::Signal> minor_;
  std::string html_;
  std::size_t first_ = 0;
  std::size_t end_ = 0;
  bool has_waits_ = false;
  bool has_marked_pieces_ = false;
};

}  // namespace

std::string timelines(const Context& context, const Checked* checked, const TraceTable& table,
                      const AllSignals& all_signals, std::vector<std::size_t>& shown_steps) {
  return Timelines(context, checked, table, all_signals).draw(shown_steps);
}

}  // namespace hypersafe::report
