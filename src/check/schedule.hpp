#pragma once

#include "engines/engine.hpp"

// Which engines take a task, and what share of the cores each gets. Nothing here can change a verdict.
namespace hypersafe::check {

using Prospect = engines::Fit::Prospect;

/// The portfolio's knobs. All times are in seconds.
namespace tuning {

/// How an engine is treated, by its prospect on a task.
struct Row {
  /// The engine's share of the cores while it keeps its pace.
  double weight;
  /// If the engine goes first, it is alone for so long, times its pace. Without threads, this is its first slice.
  double head_start;
  /// Otherwise it joins once the task is so old.
  double delay;
};
constexpr Row row_of(Prospect prospect) {
  return prospect == Prospect::Good   ? Row{6, 0.25, 0}
         : prospect == Prospect::Fair ? Row{2, 0.25, 0}
                                      : Row{0.5, 0.05, 0.5};
}

/// No engine's pace falls below this, so none starves.
inline constexpr double kLeastPace = 0.125;
/// An exhaustive search keeps its pace if the second half of its time has gained so many levels.
inline constexpr double kSteadyLevels = 8;
/// Any engine may need so long to get going, so shorter times say little about its pace.
inline constexpr double kWarmUp = 0.1;
/// The cores are dealt out anew this often.
inline constexpr double kTurn = 0.02;
/// Shares are evened out over about so long.
inline constexpr double kMemory = 2;
/// Slices grow so fast that all work that is thrown away is within a small factor of the last slice.
inline constexpr double kSliceGrowth = 4;
/// An engine that meets the memory limit in company gets up to so many tries.
inline constexpr unsigned kMostTries = 3;

}  // namespace tuning

struct Schedule {
  struct Slot {
    const engines::Engine* engine;
    engines::Fit fit;
  };

  /// Of several answers, that of the first slot is preferred.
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
Schedule schedule_for(const Task& task, const Facts& facts, const Candidates& candidates, bool waits_for_first);

/// How deep an engine has searched, against the core time that it has had.
class Course {
 public:
  /// An engine has no depth while it does not go level by level, and its pace is then 1.
  void advance(double seconds, std::optional<Depth> depth);
  double seconds() const { return seconds_; }

  /// From 1 down, how soon it got to its depth beside the time in which a rival got further.
  double pace_beside(const Course& rival) const;
  /// From 1 down, how many levels the second half of its time has gained. Levels that grow exponentially gain few.
  double steadiness() const;

 private:
  struct Mark {
    double seconds;
    Depth depth;
  };

  double seconds_ = 0;
  bool is_on_levels_ = false;
  /// Both members rise from mark to mark.
  std::vector<Mark> marks_;
};

/// A running engine's demand on the cores.
struct Demand {
  double weight = 1;
  /// The engine has work for more than one thread.
  bool is_parallel = false;
  /// The core time that it has had lately.
  double usage = 0;

  /// Notes that it has held so many cores for one turn.
  void charge(unsigned cores);
};

/// The cores for each demand during the next turn. Over many turns, the shares are as the weights.
std::vector<unsigned> share_cores(std::span<const Demand> demands, unsigned cores);

}  // namespace hypersafe::check
