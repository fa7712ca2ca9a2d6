#pragma once

#include "engines/explicit/search.hpp"

namespace hypersafe::engines {

/// The breadth-first search of a product, and the paths that its flagged keys stand for.
class LevelSearch {
 public:
  /// `stepper` has the moves of the system's monitor. With it, `goes_on` steers the search for continuations.
  LevelSearch(const ExplicitSearch& search, compose::Copies& copies, compose::PrefixSystem& system,
              compose::MonitorStepper& stepper, compose::FairProduct::Purpose purpose,
              search::LassoSearch::GoesOn goes_on = {});

  search::Bfs& bfs() { return bfs_; }
  bool is_exhausted() const { return bfs_.depth() != 0 && bfs_.upcoming() == 0; }
  /// `cost` is that of a transition, as a multiple of the cost in a plain product. True if the search must start again.
  bool try_quotient(double cost);
  /// Expands a level. False if there was none.
  bool advance();
  bool is_at(search::Flag flag) const { return !bfs_.flagged(flag).empty(); }
  /// With what the reductions saved.
  Attempt conclude(Attempt attempt);

  // Each of these is about the last level. One that gives a path ends the search.
  Attempt spec_fault();
  compose::Path least_goal();
  /// A goal with a continuation, if any has one.
  std::optional<compose::Path> continued_goal();

 private:
  compose::Path path_to(const search::Key& key) { return system_.path_through(bfs_.path_to(key)); }
  const compose::JointMoves& joint_moves_of(const compose::Tuple& tuple);

  const ExplicitSearch& search_;
  compose::Copies& copies_;
  compose::PrefixSystem& system_;
  compose::MonitorStepper& stepper_;
  search::Bfs bfs_;
  compose::FairProduct continuations_;
};

}  // namespace hypersafe::engines
