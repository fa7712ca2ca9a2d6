#pragma once

#include "compose/class_scanner.hpp"
#include "compose/state_classes.hpp"

namespace hypersafe::compose {

/// Tries to prove that no tuple of copies of one graph completes a goal, without searching their product.
///
/// Runs that a formula compares tend to agree on something, such as their public part. So the reachable tuples are
/// often all the tuples within some classes of states. The classes are closed under the moves of the monitor that are
/// known, and then each tuple within them is looked at, which is far cheaper than stepping and storing it. If none
/// completes the goal and none has a new move, they are an inductive invariant. If one does, it may be unreachable, so
/// that says nothing.
class ClassProof {
 public:
  ClassProof(Copies& copies, const spec::NormalForm& form, const spec::Goal& goal);

  /// Works in proportion to a search that has come to so many states. Gives the tuples of the invariant, if it is one.
  std::optional<std::uint64_t> go_on(std::size_t states);

 private:
  bool is_worth_starting(std::size_t states) const;
  void start();
  ClassScanner& scanner(unsigned worker);
  StateClasses::Layer layer_of(State state);
  /// Of a class, with the first member at some place.
  double tuples_from(std::size_t members, std::size_t first) const;
  /// Looks at the tuples that start with every so many members. False as soon as something is new.
  bool scan(const StateClasses::Listing& listing, std::size_t stride);
  bool learn_moves();

  Copies& copies_;
  const spec::NormalForm& form_;
  const spec::Goal& goal_;
  bool has_failed_ = false;
  /// A monitor of its own, since the search must not see the states that only unreachable tuples have.
  std::optional<spec::Automaton> automaton_;
  std::optional<Monitor> monitor_;
  std::optional<Symmetry> symmetry_;
  std::optional<StateClasses> classes_;
  /// By layer.
  std::vector<State> states_;
  std::vector<std::unique_ptr<ClassScanner>> scanners_;
  std::vector<std::uint32_t> moves_learnt_;
  /// In tuples: what is spent, and what the next scan needs.
  double spent_ = 0;
  double needed_ = 0;
};

}  // namespace hypersafe::compose
