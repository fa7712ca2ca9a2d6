#pragma once

#include "base/workers.hpp"
#include "engines/evidence.hpp"
#include "hypersafe/base/cluster.hpp"
#include "problem/facts.hpp"

namespace hypersafe::engines {

/// How well an engine suits a task. That steers its share of the time, and never a verdict.
struct Fit {
  enum Prospect {
    None,    ///< it cannot take the task
    Remote,  ///< it can, but only if the user insists
    Poor,
    Fair,
    Good,  ///< any other engine is there only in case it does not finish
  };

  Prospect prospect = None;
  /// For None and Remote, a sentence for the user, or nothing.
  std::string why_not;
  /// It is likely to answer at once, so it does not wait for the engines before it.
  bool goes_first = false;
  /// It takes no head start.
  bool starts_with_next = false;
};

/// The same for all tasks of a run.
struct Settings {
  Reductions reductions;
  bool measure_reductions = false;
  bool general_method = false;
  /// The budget has a deadline, so a search that cannot be exhaustive goes on until then.
  bool has_deadline = false;
  /// The user has chosen one engine.
  bool is_alone = false;
  std::function<void(const Progress&)> progress;
  std::function<void(const std::string&)> notify;
};

/// What one run of an engine has to itself.
struct Workspace {
  Context& context;
  Workers& workers;
  const Budget& budget;
  const Settings& settings;
  /// Set if all ranks run this task together.
  Cluster* cluster = nullptr;
  /// The engine keeps these up to date, so that they also tell of a run that is stopped.
  std::string method;
  Stats stats;

  void report_progress() const {
    if (settings.progress) settings.progress({stats.depth, stats.states});
  }
};

/// A way to answer tasks. It keeps no state, since several of its runs may go on at once.
class Engine {
 public:
  virtual ~Engine() = default;

  /// As `--engine` takes it.
  virtual std::string name() const = 0;
  virtual Fit fit(const Task& task, const Facts& facts) const = 0;
  /// Throws Stopped, or Error.
  virtual Evidence run(const Task& task, const Facts& facts, Workspace& workspace) const = 0;
};

/// Runs an engine, and adds the method and the statistics. A spent budget is one more way to give up.
Evidence evidence_from(const Engine& engine, const Task& task, const Facts& facts, Workspace workspace);

using Engines = std::vector<const Engine*>;

/// Every engine, in the order in which they join a search.
const Engines& all_engines();

}  // namespace hypersafe::engines
