#pragma once

#include "check/query.hpp"
#include "check/survey.hpp"

namespace hypersafe::check {

/// What the checks of one run share.
struct Session {
  Session(Context& context, Options given, const Budget& budget)
      : options(std::move(given)),
        workers(options.threads),
        workshop{context, workers, budget, options.reductions, totals, options.cluster},
        surveys(workshop, options) {}

  Options options;
  Workers workers;
  std::map<const Model*, explore::TotalModel> totals;
  compose::Workshop workshop;
  Surveys surveys;
  std::size_t searches = 0;
  /// By model, by whether dead ends stutter, and by whether an initial state is enough.
  std::map<std::tuple<const Model*, bool, bool>, bool> has_traces;
};

/// Decides a problem and fills in `result`, which keeps its method and statistics if Stopped is thrown.
void decide(Session& session, const Problem& problem, Result& result);

}  // namespace hypersafe::check
