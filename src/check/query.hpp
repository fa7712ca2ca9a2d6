#pragma once

#include "compose/fair_product.hpp"
#include "hypersafe/check/options.hpp"
#include "hypersafe/check/result.hpp"

namespace hypersafe::check {

/// One search for a witness.
struct Query {
  compose::Workshop workshop;
  const Options& options;
  const Problem& problem;
  compose::Copies::Mode mode;
  /// Kept up to date, so that it tells how far a search got that is stopped.
  Stats& stats;
  /// False if it only matters whether there is one.
  bool wants_witness = true;
  /// Empty if the search is not to be saved.
  std::filesystem::path checkpoint;

  Query under(const Budget& budget) const {
    return {{workshop.context, workshop.workers, budget, workshop.reductions, workshop.totals},
            options,
            problem,
            mode,
            stats,
            wants_witness};
  }
  void report_progress() const {
    if (options.progress) options.progress({stats.depth, stats.states});
  }
  bool is_too_deep() const { return options.depth && stats.depth >= *options.depth; }
};

/// Unless a witness is found or the search is cut, there is none.
struct Finding {
  bool is_found = false;
  std::optional<Witness> witness;
  bool is_cut = false;
  bool met_dead_end = false;
  /// Every reachable state of every model was met, and none faults or is a dead end.
  bool models_are_clean = false;
  /// The states were not enumerated, and cannot be. If the search was not cut, it also ruled out faults.
  bool is_symbolic = false;
};

/// The shortest prefix that completes a finite goal and, unless it is for an invariant, can go on within the premises.
Finding find_prefix(const Query& query, const spec::NormalForm& form, const spec::Goal& goal);
/// A short fair lasso that meets any goal.
Finding find_lasso(const Query& query, const spec::NormalForm& form, const spec::Goal& goal);
/// Traces for the outermost block of a formula with alternation. It names the method before it starts.
Finding find_outer_traces(const Query& query, spec::NormalForm& form, std::string& method);

/// Thrown when the copies have new graphs, on which a search must start again.
struct Restart {};

template <class Search>
Finding with_restarts(Search search) {
  while (true) {
    try {
      return search();
    } catch (const Restart&) {
      continue;
    }
  }
}

/// The finding of a path. Throws Restart, or ReachableFault if the path ends in a fault of the spec.
Finding found(const Query& query, compose::Copies& copies, const compose::Path& path,
              std::optional<std::size_t> prefix);
/// For an engine that cannot decide the query; `why` becomes a note.
Finding gave_up(Result& result, std::string why);
Finding not_found(const compose::Copies& copies, bool is_cut);

/// Searches the product of the copies and a mover from these monitor states. `work` tells what the mover has spent.
Finding search_lassos(const Query& query, compose::Copies& copies, compose::Mover& mover,
                      std::span<const compose::State> initial, const std::function<std::size_t()>& work);

}  // namespace hypersafe::check
