#include "report/flow_rows.hpp"

#include <fmt/format.h>

#include "base/collections.hpp"
#include "report/grid.hpp"
#include "report/phrases.hpp"

namespace hypersafe {
namespace report {
namespace {

/// Numbers that follow each other become a range.
std::string list_of(std::span<const std::string> values) {
  const auto follows = [&](std::size_t i) {
    return values[i - 1].find_first_not_of("0123456789") == std::string::npos &&
           values[i] == std::to_string(std::stoull(values[i - 1]) + 1);
  };
  std::string text;
  for (std::size_t first = 0, end = 0; first < values.size(); first = end) {
    for (end = first + 1; end < values.size() && follows(end);) ++end;
    text += (first == 0 ? "" : ", ") + values[first] + (end - first > 1 ? ".." + values[end - 1] : "");
  }
  return text;
}

void lay_out_by_output(const FlowTable& table, FlowRows& layout) {
  layout.corner = "output";
  std::map<std::string, std::size_t> places;
  for (const FlowTable::Cell& cell : table.cells) {
    if (!contains(layout.columns, cell.secret)) layout.columns.push_back(cell.secret);
    const auto [place, is_new] = places.try_emplace(cell.output, layout.rows.size());
    if (is_new) layout.rows.push_back({cell.output});
    layout.rows[place->second].cells.push_back(&cell);
  }
}

void lay_out_by_value(const FlowTable& table, bool merges, FlowRows& layout) {
  layout.corner = table.split;
  for (const FlowTable::Cell& cell : table.cells) {
    if (cell.secret == table.cells[0].secret && cell.value == table.cells[0].value)
      layout.columns.push_back(cell.output);
  }
  std::map<std::string, std::size_t> places;
  std::vector<std::vector<std::string>> values;
  for (std::size_t first = 0; first < table.cells.size(); first += layout.columns.size()) {
    FlowRows::Row row;
    std::string key = table.cells[first].secret + (merges ? "" : '\n' + table.cells[first].value);
    for (const FlowTable::Cell& cell : std::span(table.cells).subspan(first, layout.columns.size())) {
      row.cells.push_back(&cell);
      key += '\n' + word_for(cell);
    }
    const auto [place, is_new] = places.try_emplace(key, layout.rows.size());
    if (is_new) layout.rows.push_back(std::move(row));
    values.resize(layout.rows.size());
    values[place->second].push_back(table.cells[first].value);
  }
  for (std::size_t row = 0; row < values.size(); ++row) layout.rows[row].heading = list_of(values[row]);
}

/// The headings come last, since a list of values may be long.
std::string draw_columns(const FlowRows& layout, std::span<const FlowRows::Row> rows, std::size_t first,
                         std::size_t end, const TextStyle& style) {
  constexpr std::array kInks{Ink::Green, Ink::Red, Ink::Yellow};
  Grid grid;
  grid.new_row();
  grid.add("");
  for (std::size_t column = first; column < end; ++column) grid.add(layout.columns[column], Ink::Bold);
  grid.add("|", Ink::Faint);
  grid.add(layout.corner, Ink::Bold);
  for (const FlowRows::Row& row : rows) {
    grid.new_row();
    grid.add("");
    for (const FlowTable::Cell* cell : std::span(row.cells).subspan(first, end - first))
      grid.add(word_for(*cell), kInks[static_cast<std::size_t>(cell->verdict)]);
    grid.add("|", Ink::Faint);
    grid.add(row.heading);
  }
  return grid.draw(style);
}

std::string draw_rows(const FlowRows& layout, std::span<const FlowRows::Row> rows, const TextStyle& style) {
  constexpr std::size_t kWidestWord = 23;
  std::string text;
  for (std::size_t first = 0, end = 0; first < layout.columns.size(); first = end) {
    for (std::size_t used = 0; end < layout.columns.size(); ++end) {
      const auto is_unknown = [&](const FlowRows::Row& row) { return row.cells[end]->reason.has_value(); };
      used += 2 + std::max(display_width(layout.columns[end]),
                           std::any_of(rows.begin(), rows.end(), is_unknown) ? kWidestWord : sizeof "proved");
      if (end != first && used > style.width * 2 / 3) break;
    }
    text += draw_columns(layout, rows, first, end, style) + '\n';
  }
  return text;
}

}  // namespace

FlowRows::FlowRows(const FlowTable& table, bool merges) {
  table.split.empty() ? lay_out_by_output(table, *this) : lay_out_by_value(table, merges, *this);
}

std::string word_for(const FlowTable::Cell& cell) {
  if (cell.reason) return fmt::format("unknown ({})", name_of(*cell.reason));
  return cell.verdict == Verdict::Holds ? "proved" : "leaks";
}

std::string counts_of(const FlowTable& table) {
  std::array<std::size_t, 3> counts{};
  for (const FlowTable::Cell& cell : table.cells) ++counts[static_cast<std::size_t>(cell.verdict)];
  return fmt::format("{}: {} proved, {} leaking, {} unknown.", counted(table.cells.size(), "cell"), counts[0],
                     counts[1], counts[2]);
}

}  // namespace report

std::string to_text(const FlowTable& table, const TextStyle& style) {
  const report::FlowRows layout(table, !style.all);
  std::string text;
  for (std::span<const report::FlowRows::Row> rest = layout.rows; !rest.empty();) {
    const std::string& secret = rest[0].cells[0]->secret;
    const auto is_of_other = [&](const report::FlowRows::Row& row) { return row.cells[0]->secret != secret; };
    const auto count = static_cast<std::size_t>(std::find_if(rest.begin(), rest.end(), is_of_other) - rest.begin());
    text += table.split.empty()
                ? "Flows from each secret to each output:\n\n"
                : fmt::format("Flows from {} to each output, while {} keeps one value:\n\n", secret, table.split);
    text += report::draw_rows(layout, rest.first(count), style);
    rest = rest.subspan(count);
  }
  return with_lines_broken(text + report::counts_of(table) + '\n', style);
}

}  // namespace hypersafe
