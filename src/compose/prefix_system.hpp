#pragma once

#include "compose/monitor_stepper.hpp"
#include "search/bfs.hpp"

namespace hypersafe::compose {

/// A state of a product, in terms of the copies' graphs.
struct Tuple {
  std::vector<StateId> ids;
  State state = 0;
  bool operator==(const Tuple&) const = default;
};

/// The copies and a monitor as one system. A key is a Goal if the monitor can complete in the step that leaves it.
class PrefixSystem : public search::System {
 public:
  virtual Tuple tuple_of(const search::Key& key) = 0;
  /// The path that the keys stand for. It ends in `tuple_of(keys.back())`.
  virtual Path path_through(const std::vector<search::Key>& keys) = 0;
  virtual std::vector<Saving> savings(const search::Bfs& /*search*/) const { return {}; }
  /// The search has met every reachable state of every copy, and no dead end. Valid once it is exhaustive.
  virtual bool found_copies_clean() const = 0;
  virtual bool met_dead_end() const = 0;
  /// An initial state faults, so the search means nothing. Valid after its first level.
  virtual bool has_faulty_start() const { return false; }
  /// What it holds besides the copies and the automaton.
  virtual void transfer(Archive& archive) = 0;
};

}  // namespace hypersafe::compose
