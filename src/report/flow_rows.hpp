#pragma once

#include "report/report.hpp"

namespace hypersafe::report {

/// A table of flows as every view lays it out. Without a split, a row is an output and a column a secret. With one, a
/// row is a secret with the values that fare alike, and a column an output.
struct FlowRows {
  struct Row {
    std::string heading;
    std::vector<const FlowTable::Cell*> cells;
  };

  /// With `merges`, values that fare alike share a row, whose cells are those of the first.
  FlowRows(const FlowTable& table, bool merges);

  std::string corner;
  std::vector<std::string> columns;
  std::vector<Row> rows;
};

/// "proved", "leaks", or "unknown" with the reason.
std::string word_for(const FlowTable::Cell& cell);
/// Such as "12 cells: 2 leak, 10 proved."
std::string counts_of(const FlowTable& table);

}  // namespace hypersafe::report
