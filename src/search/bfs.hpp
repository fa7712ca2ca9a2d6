#pragma once

#include <optional>

#include "search/batches.hpp"
#include "search/system.hpp"

namespace hypersafe::search {

/// Level-synchronous breadth-first search. The set of keys in each level does not depend on scheduling, and nothing
/// else decides a result. No parent is stored: a path is rebuilt backwards through the levels.
class Bfs {
 public:
  /// `tick` is called now and then on some worker during a long level. With a cluster, all ranks make the same calls,
  /// and get the counts, flags and paths of the whole search.
  Bfs(System& system, Workers& workers, const Budget& budget, Cluster* cluster, std::function<void()> tick);

  /// Saves the search between two levels, or loads it in place of the first. The system must be transferred before.
  void transfer(Archive& archive);

  /// Expands the next level, the initial states first. False if it is empty: the search was then exhaustive.
  bool advance();
  /// Promises that no level will follow one with a goal. Its successors are then neither kept nor counted.
  void end_at_goal() { output_.ends_at_goal = true; }

  /// The levels expanded so far.
  std::size_t depth() const { return depth_; }
  std::size_t states() const { return states_; }
  /// The size of the level that comes next.
  std::size_t upcoming() const { return upcoming_; }
  std::uint64_t transitions() const { return transitions_; }
  bool on_any_rank(bool condition) const;
  const char* store_name() const { return store_name_; }

  /// The level that was expanded last.
  const Level& level() const { return level_; }

  /// The keys that the search has met. They keep their layout for as long as the snapshot lives.
  struct Snapshot {
    System::Pin pin;
    Store& visited;
    /// These keys are among the visited ones, but have not been expanded.
    const Level& unexpanded;
  };
  /// This search may not advance while the snapshot lives. Another search of the same system may.
  Snapshot snapshot();

  /// The keys of the last expanded level that got this flag.
  const Level& flagged(Flag flag) const { return output_.flagged[static_cast<std::size_t>(flag)]; }
  Key least(Flag flag) const;

  /// A shortest path to a key of the last expanded level; at each step back, the least predecessor. It ends the search.
  std::vector<Key> path_to(const Key& key);

 private:
  void start();
  void prepare(const Level& level);
  void follow_layout();
  void open_sinks();
  void flush_sinks();
  void expand(const Level& level);
  void expand_densely();
  void expand_in_rounds(const Level& level);
  void add_up_ranks();
  void retire_level();

  System& system_;
  Workers& workers_;
  const Budget& budget_;
  Cluster* cluster_;
  std::function<void()> tick_;
  Batches batches_;
  KeyLayout layout_;
  std::optional<VisitedSet> visited_;
  LevelOutput output_;
  std::vector<Sink> sinks_;
  Level level_;
  /// Earlier levels, while they are small. If a path is needed after they were dropped, the search runs again.
  std::vector<Level> history_;
  std::size_t history_bytes_ = 0;
  std::size_t history_limit_;
  std::size_t depth_ = 0;
  std::size_t states_ = 0;
  std::size_t upcoming_ = 0;
  std::size_t transitions_ = 0;
  std::size_t own_transitions_ = 0;
  std::size_t batches_per_round_ = 1;
  const char* store_name_ = "";
};

}  // namespace hypersafe::search
