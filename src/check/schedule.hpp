#pragma once

#include "engines/engine.hpp"

// Which engines take a task, and what share of the cores each gets. Nothing here can change a verdict.
namespace hypersafe::check {

using Prospect = engines::Fit::Prospect;

/// The portfolio's knobs. All times are in seconds.
namespace tuning {

/// How an engine is treated, by its prospect on a task.
struct Row {
  /// The engine runs for so long before the next one joins.
  double head_start;
  /// Where engines cannot run side by side, the engine's first slice of time.
  double first_slice;
  /// The engine's share of the cores, against others that are no favourite.
  double weight;
};
constexpr Row row_of(Prospect prospect) {
  return prospect == Prospect::Good   ? Row{0.5, 0.5, 1}
         : prospect == Prospect::Fair ? Row{0.5, 0.25, 2}
                                      : Row{0.05, 0.05, 1};
}

/// Beside a favourite, all other engines together get this part of what the favourite gets.
inline constexpr double kShareOfRivals = 0.025;
/// Slices grow so fast that all work that is thrown away is within a small factor of the last slice.
inline constexpr double kSliceGrowth = 4;
/// The cores are dealt out anew this often.
inline constexpr double kTurn = 0.02;
/// An engine that had parallel work lately will soon have more, so it counts as parallel for so many turns.
inline constexpr unsigned kParallelTurns = 10;
/// Once an engine that is no favourite has run for so long, the search counts as slow.
inline constexpr double kSlow = 0.5;
/// An engine that meets the memory limit in company gets up to so many tries.
inline constexpr unsigned kMostTries = 3;

}  // namespace tuning

struct Schedule {
  struct Slot {
    const engines::Engine* engine;
    engines::Fit fit;
  };

  /// Each engine joins once the one before it has had its head start, or has ended.
  std::vector<Slot> slots;
  /// Why other engines stay out.
  std::vector<std::string> notes;
};

enum class EngineChoice {
  Users,     ///< those that the options name
  All,       ///< for a task that serves another, and that the user's engine may be unable to answer
  Explicit,  ///< for a search that is bounded by counted work
};

struct Candidates {
  engines::Engines engines;
  /// The user named them, so they run whatever their prospects.
  bool are_chosen = false;
};

/// With `waits_for_first`, an answer may be held back until the first slot ends, so that must not be a long shot.
/// `leader` has answered the last task about the model.
Schedule schedule_for(const Task& task, const Facts& facts, const Candidates& candidates, bool waits_for_first,
                      const engines::Engine* leader = nullptr);

/// A running engine's demand on the cores.
struct Demand {
  Prospect prospect = Prospect::Poor;
  /// The engine has work for more than one thread.
  bool is_parallel = false;
  /// The core time that the engine has had while cores were scarce, divided by its weight.
  double debt = 0;
  /// Z3 cannot be paused, so it may keep a core past its grant. An overrun of so many turns shortens its later ones.
  unsigned overrun = 0;
  bool wants_own_core = false;
};

/// The cores for each demand during the next turn, which is added to the debts. Over many turns, all demands together
/// get a few percent of the cores that a Good one could use, and else share by their prospects.
std::vector<unsigned> share_cores(std::span<Demand> demands, unsigned cores);

}  // namespace hypersafe::check
