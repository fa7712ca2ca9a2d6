#pragma once

#include "compose/monitor_arcs.hpp"
#include "compose/product.hpp"
#include "compose/successor_writer.hpp"

namespace hypersafe::compose {

/// One thread's inner loop of a Product. It looks up the joint moves of each key, and offers the successors in one of
/// three ways: from a flat list of offsets, one copy at a time where that list would be long, or by whole bitmap rows.
class Expander {
 public:
  struct Tally {
    std::uint64_t expanded = 0;
    double represented = 0;
    double skipped_labels = 0;
    double kept_labels = 0;
    double spared_by_join = 0;
    double spared_stepwise = 0;
    double spared_by_rows = 0;

    void operator+=(const Tally& other);
  };

  explicit Expander(Product& product);

  void offer_initial(std::size_t part, search::Sink& sink);
  void expand(std::span<const Word> keys, const search::EdgeFilter& filter, search::CycleSource::Offers offers,
              search::Sink& sink);
  SuccessorWriter& writer() { return writer_; }
  /// Only a search for lassos keeps them.
  const MonitorArcs& arcs() const { return arcs_; }

  const JointMoves& joint_moves(const Tuple& tuple);
  Tally tally() const;

 private:
  static constexpr std::size_t kRows = explore::Machine::kMostRows;
  static constexpr std::size_t kMostColumns = 48;

  /// Joint moves, laid out for the inner loop.
  struct Route {
    const JointMoves* joint = nullptr;
    /// Per successor, the monitor state and an offset per trace.
    std::vector<std::uint32_t> flat;
    /// The traces and offsets that it has, unless they are many, and it again with their numbers in place of offsets.
    std::vector<std::pair<std::uint32_t, std::uint32_t>> columns;
    std::vector<std::uint32_t> by_columns;
    std::vector<const JointMoves::Move*> wide;
    State highest_target = 0;
    bool completes = false;
    bool joins_states = false;
    /// Nothing to flag and nothing but `flat` to offer, which fits in the sink at once.
    bool is_plain = false;
    double successors = 0;
    /// For the cost of a row step: the last trace's targets, and the rows to write.
    double last_targets = 0;
    double target_rows = 0;
  };
  struct Shortcut {
    Word key = ~Word{0};
    const Route* route = nullptr;
  };
  static constexpr unsigned kShortcutBits = 10;
  /// Under one filter.
  struct Routes {
    /// By the number of their joint moves.
    std::deque<Route> laid_out;
    std::array<Shortcut, std::size_t{1} << kShortcutBits> shortcuts;
  };

  void forget_if_large();
  Shortcut& shortcut_for(Word key) const {
    return routes_->shortcuts[(key * 0x9E3779B97F4A7C15ULL) >> (64 - kShortcutBits)];
  }
  void find_routes(const Word* keys, std::size_t rows);
  const Route& route_for(std::size_t row);
  Route lay_out(const JointMoves& joint);
  void number_columns(Route& route) const;
  void select(std::size_t row);

  /// Takes keys up to the first that has no shortcut to a plain route, and gives their number.
  template <std::size_t kTraces, bool kSorts>
  std::size_t offer_known(std::span<const Word> keys, search::Sink& sink);
  template <std::size_t kTraces, bool kSorts>
  void offer_plain(const Word* keys, std::size_t rows, search::Sink& sink);
  /// For rows with one route.
  template <std::size_t kTraces, bool kSorts>
  void offer_columns(std::size_t first, std::size_t rows, search::Sink& sink);
  template <std::size_t kTraces, bool kSorts>
  void offer_wide_columns(const Route& route, std::size_t rows, search::Sink& sink) const;
  void offer_any(const Word* key, std::size_t row, search::Sink& sink);
  /// Flags the key. False if it must wait for a wider layout.
  bool flag(const Word* key, const Route& route, search::Sink& sink) const;

  void gather_rows(const Word* keys, std::size_t rows, search::Sink& sink);
  void step_row(search::Sink& sink);
  void step_row_by(const Route& route, std::span<const StateId> lasts, search::Sink& sink);

  Product& product_;
  const Copies& copies_;
  std::size_t traces_;
  AutomatonStepper stepper_;
  Join join_;
  SuccessorWriter writer_;
  MonitorArcs arcs_;
  std::map<search::EdgeFilter, Routes> routes_by_filter_;
  std::size_t route_words_ = 0;

  // The batch, in columns.
  const search::EdgeFilter* filter_ = nullptr;
  search::CycleSource::Offers offers_ = search::CycleSource::Offers::Fresh;
  Routes* routes_ = nullptr;
  std::vector<StateId> ids_;
  std::vector<const StateId*> targets_;
  std::vector<Word> summaries_;
  std::vector<StateId> columns_;
  std::array<State, kRows> states_{};
  std::array<const Route*, kRows> row_routes_{};

  /// `lay_out` reuses these, since a model with many shapes has a route for every few tuples.
  struct {
    Interner<std::uint32_t> distinct;
    std::vector<std::span<const std::uint32_t>> offsets;
    std::vector<std::size_t> choice;
    std::vector<std::uint32_t> entry;
  } scratch_;

  std::vector<StateId> selected_;
  std::vector<Word> summary_;

  // The bitmap row being gathered: its first key, and the last ids by route.
  Word row_key_ = 0;
  std::vector<std::pair<const Route*, std::vector<StateId>>> row_members_;
  std::size_t row_routes_in_use_ = 0;
  std::vector<Word> image_;
  std::vector<StateId> fresh_lasts_;
  Tally tally_;
};

}  // namespace hypersafe::compose
