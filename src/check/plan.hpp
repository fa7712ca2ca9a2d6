#pragma once

#include "engines/engine.hpp"

// Which engines take a task, and what share of the cores each gets. Nothing here can change a verdict.
namespace hypersafe::check {

using Prospect = engines::Fit::Prospect;

struct Lineup {
  struct Entrant {
    const engines::Engine* engine;
    engines::Fit fit;
  };

  /// Each joins once the one before it has had its head start, or has ended.
  std::vector<Entrant> entrants;
  /// Why other engines stay out.
  std::vector<std::string> notes;
};

struct Candidates {
  engines::Engines engines;
  /// The user named them, so they run whatever their prospects.
  bool are_chosen = false;
};

/// With `waits_for_first`, an answer may be held back until the first entrant ends, so that must not be a long shot.
/// `leader` has answered the last task about the model.
Lineup line_up(const Task& task, const Facts& facts, const Candidates& candidates, bool waits_for_first,
               const engines::Engine* leader = nullptr);

/// In seconds of its own running time.
double head_start_of(Prospect prospect);

/// Where engines cannot run side by side: the seconds that one gets, after it has used up so many slices.
double slice_of(Prospect prospect, unsigned tries);

/// A running engine's claim on the cores.
struct Claim {
  Prospect prospect = Prospect::Poor;
  /// It has work for more than one thread.
  bool is_parallel = false;
  /// The core time that it has had while cores were scarce, divided by its weight.
  double debt = 0;
  /// Turns for which it kept a core past its grant, and which it has yet to give back.
  unsigned overdraft = 0;
  bool wants_own_core = false;
};

/// The cores for each claim during the next turn, which is added to the debts. Over many turns, all claims together get
/// a few percent of the cores that a Good one could use, and else share by their prospects.
std::vector<unsigned> share_cores(std::span<Claim> claims, unsigned cores);

}  // namespace hypersafe::check
