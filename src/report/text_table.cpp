#include "report/text_table.hpp"

#include <fmt/format.h>

#include "report/grid.hpp"

namespace hypersafe::report {
namespace {

constexpr std::size_t kMostSteps = 40;
constexpr std::size_t kStepsAroundEvents = 4;

class TableDrawing {
 public:
  TableDrawing(const TraceTable& table, const TextStyle& style) : table_(table), style_(style) {}

  std::string draw() {
    Grid grid = by_step();
    const bool is_tall = grid.width() > style_.width;
    if (is_tall) grid = by_change();
    std::vector<std::string> legend;
    if (has_changes_) legend.emplace_back(is_tall ? "* changed; a step lists only what changed" : "* changed");
    if (has_silent_steps_) legend.emplace_back(". a step that is not read");
    if (has_waits_) legend.emplace_back("a gap: this run waits");
    if (table_.hidden_signals != 0)
      legend.push_back(fmt::format("{} more variables with --all", table_.hidden_signals));
    if (has_shortened_) legend.emplace_back("all bits with --all");
    if (has_gaps_) legend.emplace_back("every step with --all");
    std::string text = grid.draw(style_);
    if (!legend.empty()) text += "  " + paint(fmt::format("({})", fmt::join(legend, "; ")), Ink::Faint, style_) + '\n';
    return text;
  }

 private:
  /// Of a long stretch of silent steps, only the first and the last few are shown.
  bool is_amid_silence(std::size_t step) const {
    constexpr std::size_t kShownAtEachEnd = 4;
    if (step < kShownAtEachEnd || step + kShownAtEachEnd >= table_.steps) return false;
    const auto around = std::span(table_.moments).subspan(step - kShownAtEachEnd, 2 * kShownAtEachEnd + 1);
    return std::none_of(around.begin(), around.end(), [](const Moment& moment) { return moment.position.has_value(); });
  }

  bool is_shown(std::size_t step) const {
    if (style_.all) return true;
    if (!table_.moments.empty() && is_amid_silence(step)) return false;
    if (table_.position_at(table_.steps - 1) < kMostSteps) return true;
    const auto is_near = [&](std::optional<std::size_t> event) {
      return event && std::max(step, *event) - std::min(step, *event) <= kStepsAroundEvents;
    };
    return is_near(0) || is_near(table_.steps - 1) || is_near(table_.divergence) || is_near(table_.decisive_step) ||
           is_near(table_.loop);
  }

  /// Calls `draw_step(step, follows_gap)` for the steps that are shown.
  template <class DrawStep>
  void for_each_step(Grid& grid, DrawStep draw_step) {
    for (std::size_t step = 0; step < table_.steps; ++step) {
      if (is_shown(step)) {
        draw_step(step, step == 0 || !is_shown(step - 1));
      } else if (is_shown(step - 1)) {
        has_gaps_ = true;
        grid.new_row();
        grid.add("...", Ink::Faint);
      }
    }
  }

  /// Of a long number, some digits are shown: those from the first in which the traces differ, and else the last.
  std::string shortened(const TraceTable::Signal& signal, std::size_t trace, std::size_t step) {
    constexpr std::size_t kShownDigits = 16;
    const auto digits_in = [&](const std::vector<std::string>& values) {
      const std::size_t width = (signal.types[trace].width + 3) / 4;
      const std::string digits = values.empty() || !values[step].starts_with("0x") ? "" : values[step].substr(2);
      return std::string(width - std::min(width, digits.size()), '0') + digits;
    };
    const auto is_long = [&](const std::vector<std::string>& values) {
      return !values.empty() && values[step].starts_with("0x") && values[step].size() > 2 * kShownDigits + 2;
    };
    if (style_.all || std::none_of(signal.values.begin(), signal.values.end(), is_long))
      return signal.values[trace][step];
    has_shortened_ = true;
    const std::string own = digits_in(signal.values[trace]);
    std::size_t first = own.size() - std::min(own.size(), kShownDigits);
    for (const std::vector<std::string>& values : signal.values) {
      const std::string other = values.empty() ? own : digits_in(values);
      first = std::min<std::size_t>(
          first, std::mismatch(own.begin(), own.end(), other.begin(), other.end()).first - own.begin());
    }
    const std::string shown = own.substr(first, kShownDigits);
    const std::size_t lowest = 4 * (own.size() - first - shown.size());
    return fmt::format("[{}:{}]0x{}", std::min<std::size_t>(lowest + 4 * shown.size(), signal.types[trace].width) - 1,
                       lowest, shown);
  }

  void add_value(Grid& grid, const TraceTable::Signal& signal, std::size_t trace, std::size_t step) {
    const bool changes = signal.changes(trace, step);
    has_changes_ |= changes;
    const std::string value = shortened(signal, trace, step);
    const std::string text = !changes ? value : signal.marked.empty() ? value + '*' : signal.marked[trace][step];
    if (!table_.position_at(step)) {
      has_silent_steps_ = true;
      has_waits_ |= !table_.step_of(trace, step);
      return grid.add(table_.step_of(trace, step) ? text : "", Ink::Faint);
    }
    grid.add(text, signal.differs(step) ? Ink::Red : changes ? Ink::Bold : Ink::Plain);
  }

  void add_notes(Grid& grid, std::size_t step) const {
    const std::vector<std::string> notes = table_.notes(step);
    if (!notes.empty()) grid.remark(fmt::format("<- {}", fmt::join(notes, "; ")));
  }

  template <class AddCell>
  void add_by_trace(Grid& grid, std::string first, AddCell add_cell) const {
    grid.new_row();
    grid.add(std::move(first));
    for (std::size_t trace = 0; trace < table_.traces.size(); ++trace) {
      grid.add("|", Ink::Faint);
      bool is_first = true;
      for (const TraceTable::Signal& signal : table_.signals) {
        if (!signal.values[trace].empty()) add_cell(signal, trace, std::exchange(is_first, false));
      }
    }
  }

  Grid by_step() {
    Grid grid;
    if (!table_.traces[0].empty()) {
      add_by_trace(grid, "", [&](auto& /*signal*/, std::size_t trace, bool is_first) {
        grid.add(is_first ? table_.traces[trace] : "", Ink::Bold);
      });
    }
    add_by_trace(grid, "step", [&](auto& signal, std::size_t /*trace*/, bool /*is_first*/) { grid.add(signal.name); });
    for_each_step(grid, [&](std::size_t step, bool /*follows_gap*/) {
      add_by_trace(grid, table_.label_of(step),
                   [&](auto& signal, std::size_t trace, bool /*is_first*/) { add_value(grid, signal, trace, step); });
      add_notes(grid, step);
    });
    return grid;
  }

  Grid by_change() {
    Grid grid;
    const auto start_row = [&](std::string step, const std::string& name) {
      grid.new_row();
      grid.add(std::move(step));
      grid.add(name);
      grid.add("|", Ink::Faint);
    };
    start_row("step", "");
    for (const std::string& trace : table_.traces) grid.add(trace, Ink::Bold);
    for_each_step(grid, [&](std::size_t step, bool follows_gap) {
      grid.new_row();
      grid.add(table_.label_of(step));
      add_notes(grid, step);
      for (const TraceTable::Signal& signal : table_.signals) {
        bool is_listed = follows_gap || signal.is_action;
        for (std::size_t trace = 0; trace < table_.traces.size(); ++trace)
          is_listed |= !signal.values[trace].empty() && signal.changes(trace, step);
        if (!is_listed) continue;
        start_row("", signal.name);
        for (std::size_t trace = 0; trace < table_.traces.size(); ++trace) {
          signal.values[trace].empty() ? grid.add("") : add_value(grid, signal, trace, step);
        }
        if (signal.differs(step)) grid.add("differs", Ink::Faint);
      }
    });
    return grid;
  }

  const TraceTable& table_;
  const TextStyle& style_;
  bool has_changes_ = false;
  bool has_gaps_ = false;
  bool has_shortened_ = false;
  bool has_silent_steps_ = false;
  bool has_waits_ = false;
};

}  // namespace

std::string paint(std::string_view text, Ink ink, const TextStyle& style) {
  constexpr std::array kCodes{"", "1", "2", "1;31", "1;32", "33"};
  if (!style.colour || ink == Ink::Plain || text.empty()) return std::string(text);
  return fmt::format("\x1b[{}m{}\x1b[0m", kCodes[static_cast<std::size_t>(ink)], text);
}

std::string draw_table(const TraceTable& table, const TextStyle& style) { return TableDrawing(table, style).draw(); }

}  // namespace hypersafe::report
