#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "base/collections.hpp"

namespace hypersafe {

/// The values of the variables of a block that is run symbolically. A branch is run on trial: what it changes is noted
/// and taken back, and the changes of all branches are then merged. So a branch costs what it assigns, however large
/// the variables are.
///
/// A variable is a row of positions, such as bits, and a value covers a run of them. `Values` has the type `Value`, and
/// the functions `width(value)`, `slice(value, offset, width)` and `concatenate(values)`, with the lowest part first.
template <class Values>
class BlockState {
 public:
  using Value = typename Values::Value;
  using Cell = std::size_t;
  using Position = std::uint64_t;

  struct Change {
    Cell cell = 0;
    Position offset = 0;
    Value value{};
  };
  using Changes = std::vector<Change>;
  /// What the branch of this number gives a run of positions.
  struct Outcome {
    std::size_t branch = 0;
    Value value{};
  };

  explicit BlockState(Values& values) : values_(values) {}

  /// A temporary that is added within a branch ends with that branch.
  Cell add(Value initial, bool is_temporary) {
    cells_.push_back({initial, is_temporary, {}});
    return cells_.size() - 1;
  }

  Value read(Cell cell, Position offset, Position width) {
    const Contents& contents = cells_[cell];
    std::vector<Value> parts;
    auto run = contents.runs.upper_bound(offset);
    if (run != contents.runs.begin() && end_of(*std::prev(run)) > offset) --run;
    for (const Position end = offset + width; offset < end; offset += values_.width(parts.back())) {
      if (run != contents.runs.end() && run->first <= offset) {
        parts.push_back(values_.slice(run->second, offset - run->first, std::min(end, end_of(*run)) - offset));
        ++run;
      } else {
        const Position gap_end = run == contents.runs.end() ? end : std::min(end, run->first);
        parts.push_back(values_.slice(contents.initial, offset, gap_end - offset));
      }
    }
    return parts.size() == 1 ? parts[0] : values_.concatenate(parts);
  }

  void write(Cell cell, Position offset, Value value) {
    const Position width = values_.width(value);
    if (width == 0) return;
    Runs& runs = cells_[cell].runs;
    const auto [first, last] = isolate(runs, offset, offset + width);
    if (open_trials_ != 0) journal_.push_back({cell, offset, offset + width, {first, last}});
    runs.emplace_hint(runs.erase(first, last), offset, value);
  }

  /// By their offsets, the values that have been assigned to a cell.
  const std::map<Position, Value>& assigned(Cell cell) const { return cells_[cell].runs; }

  /// Runs `branch`, and takes back what it has changed, also if it throws.
  template <class Branch>
  Changes on_trial(Branch branch) {
    const std::size_t first_entry = journal_.size();
    const Cell first_cell = cells_.size();
    ++open_trials_;
    try {
      branch();
    } catch (...) {
      end_trial(first_entry);
      throw;
    }
    Changes changes = changes_since(first_entry, first_cell);
    end_trial(first_entry);
    return changes;
  }

  /// Gives each run that a branch has changed the value `combine(outcomes, old)`. The outcomes are those of the
  /// branches that have changed it, in their order.
  template <class Combine>
  void merge(std::span<const Changes> branches, Combine combine) {
    std::vector<std::pair<Cell, Position>> cuts;
    for (const Changes& changes : branches) {
      for (const auto& [cell, offset, value] : changes)
        cuts.insert(cuts.end(), {{cell, offset}, {cell, offset + values_.width(value)}});
    }
    sort_unique(cuts);
    std::vector<std::vector<Outcome>> outcomes(cuts.size());
    for (std::size_t branch = 0; branch < branches.size(); ++branch) {
      for (const auto& [cell, offset, value] : branches[branch]) {
        auto cut = std::lower_bound(cuts.begin(), cuts.end(), std::pair(cell, offset));
        for (; cut->second < offset + values_.width(value); ++cut)
          outcomes[cut - cuts.begin()].push_back(
              {branch, values_.slice(value, cut->second - offset, cut[1].second - cut->second)});
      }
    }
    for (std::size_t run = 0; run < cuts.size(); ++run) {
      if (outcomes[run].empty()) continue;
      const auto [cell, offset] = cuts[run];
      write(cell, offset, combine(outcomes[run], read(cell, offset, cuts[run + 1].second - offset)));
    }
  }

 private:
  using Runs = std::map<Position, Value>;

  struct Contents {
    Value initial{};
    bool is_temporary = false;
    /// They do not overlap. The gaps between them have the initial value.
    Runs runs;
  };
  struct Entry {
    Cell cell = 0;
    Position begin = 0;
    Position end = 0;
    std::vector<std::pair<Position, Value>> replaced;
  };

  Position end_of(const typename Runs::value_type& run) const { return run.first + values_.width(run.second); }

  /// Splits the run that crosses `position`, and gives the first run from there on.
  typename Runs::iterator split(Runs& runs, Position position) {
    const auto after = runs.lower_bound(position);
    if (after == runs.begin() || end_of(*std::prev(after)) <= position) return after;
    auto& [offset, value] = *std::prev(after);
    const Value whole = value;
    value = values_.slice(whole, 0, position - offset);
    return runs.emplace_hint(after, position,
                             values_.slice(whole, position - offset, values_.width(whole) - (position - offset)));
  }

  auto isolate(Runs& runs, Position begin, Position end) {
    const auto first = split(runs, begin);
    const auto last = split(runs, end);
    return std::pair(first == runs.end() || first->first >= end ? last : first, last);
  }

  void end_trial(std::size_t first_entry) {
    --open_trials_;
    for (; journal_.size() > first_entry; journal_.pop_back()) {
      const Entry& entry = journal_.back();
      Runs& runs = cells_[entry.cell].runs;
      const auto [first, last] = isolate(runs, entry.begin, entry.end);
      runs.erase(first, last);
      runs.insert(entry.replaced.begin(), entry.replaced.end());
    }
  }

  Changes changes_since(std::size_t first_entry, Cell first_cell) {
    std::vector<std::tuple<Cell, Position, Position>> ranges;
    for (const Entry& entry : std::span(journal_).subspan(first_entry)) {
      if (entry.cell < first_cell || !cells_[entry.cell].is_temporary)
        ranges.emplace_back(entry.cell, entry.begin, entry.end);
    }
    std::sort(ranges.begin(), ranges.end());
    Changes changes;
    for (auto [cell, begin, end] : ranges) {
      if (!changes.empty() && changes.back().cell == cell)
        begin = std::max(begin, changes.back().offset + values_.width(changes.back().value));
      const Runs& runs = cells_[cell].runs;
      for (auto run = runs.lower_bound(begin); run != runs.end() && run->first < end; ++run)
        changes.push_back({cell, run->first, run->second});
    }
    return changes;
  }

  Values& values_;
  std::vector<Contents> cells_;
  std::vector<Entry> journal_;
  std::size_t open_trials_ = 0;
};

}  // namespace hypersafe
