#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "base/cluster.hpp"
#include "compose/reductions.hpp"
#include "engines/stats.hpp"
#include "hypersafe/options.hpp"

namespace hypersafe {

/// What `Options::engine` may be.
std::vector<std::string> engine_names();

struct Options {
  unsigned threads = 0;  ///< for all engines together; 0 for one per core
  DeadEnds dead_ends = DeadEnds::Compare;
  std::optional<std::size_t> depth;
  Reductions reductions;
  /// Count what each reduction saved, which costs a little time.
  bool measure_reductions = false;
  /// Use the most general method that applies, in place of the cheapest. For testing one against the other.
  bool general_method = false;
  /// Called often, on any one thread at a time.
  std::function<void(const Progress&)> progress;
  /// Empty for all of them together.
  std::string engine;
  /// If set, breadth-first searches are spread over it, and every rank must check the same problems.
  Cluster* cluster = nullptr;
  /// If not empty, breadth-first searches are saved in this folder, and resumed from it. Not with a cluster.
  std::string checkpoints;
  /// Told of what cannot wait for the result, on any one thread at a time.
  std::function<void(const std::string&)> notify;
  /// Told how far the search for a counterexample has got as soon as the budget ends, since a solver may be slow to
  /// stop.
  std::function<void(const Stats&)> on_stop;
  /// The budget has a deadline, so a search that cannot be exhaustive goes on until then.
  bool has_timeout = false;
  /// Otherwise a counterexample stays as long as it was found, which saves time where there are many.
  bool shortens = true;
};

}  // namespace hypersafe
