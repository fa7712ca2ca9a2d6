#pragma once

#include <numeric>

#include "report/text_table.hpp"

namespace hypersafe::report {

/// Cells that are padded to the width of their columns.
class Grid {
 public:
  void new_row() { rows_.emplace_back(); }
  void add(std::string text, Ink ink = Ink::Plain) {
    const std::size_t column = rows_.back().cells.size();
    widths_.resize(std::max(widths_.size(), column + 1));
    widths_[column] = std::max(widths_[column], display_width(text));
    rows_.back().cells.emplace_back(std::move(text), ink);
  }
  /// Text after the last column, which takes no part in the widths.
  void remark(std::string text) { rows_.back().remark = std::move(text); }

  std::size_t width() const { return std::accumulate(widths_.begin(), widths_.end(), 2 * widths_.size()); }

  std::string draw(const TextStyle& style) const {
    std::string text;
    for (const Row& row : rows_) {
      std::string line;
      for (std::size_t column = 0; column < row.cells.size(); ++column) {
        const auto& [cell, ink] = row.cells[column];
        const std::string padding(widths_[column] - display_width(cell), ' ');
        line += "  " + (column == 0 ? padding + paint(cell, ink, style) : paint(cell, ink, style) + padding);
      }
      if (!row.remark.empty()) line += "  " + paint(row.remark, Ink::Yellow, style);
      text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
    }
    return text;
  }

 private:
  struct Row {
    std::vector<std::pair<std::string, Ink>> cells;
    std::string remark;
  };

  std::vector<Row> rows_;
  std::vector<std::size_t> widths_;
};

}  // namespace hypersafe::report
