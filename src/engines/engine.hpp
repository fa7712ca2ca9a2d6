#pragma once

#include <typeindex>

#include "base/cluster.hpp"
#include "base/workers.hpp"
#include "compose/reductions.hpp"
#include "engines/evidence.hpp"
#include "problem/facts.hpp"

namespace hypersafe::engines {

/// How well an engine suits a task. That steers its share of the time, and never a verdict.
struct Fit {
  enum Prospect {
    None,    ///< it cannot take the task
    Remote,  ///< it can, but only if the user insists
    Poor,
    Fair,
    Good,
  };

  Prospect prospect = None;
  /// For None and Remote, a sentence for the user, or nothing.
  std::string why_not;
  /// The engine is likely to answer at once, so it starts alone.
  bool goes_first = false;
  /// The engine can only find a witness, and not show that there is none.
  bool only_refutes = false;
  /// Only one run of the engine can go on at a time.
  bool is_exclusive = false;
};

/// Holds what engines keep from one task to the next, one object of each type. Each run of an engine has its own copy
/// of the expressions, so the cache must hold no expression that a run has made.
class EngineCache {
 public:
  template <class T>
  T& of() {
    const std::lock_guard lock(mutex_);
    std::shared_ptr<void>& own = by_type_[typeid(T)];
    if (!own) own = std::make_shared<T>();
    return *static_cast<T*>(own.get());
  }

 private:
  std::mutex mutex_;
  std::map<std::type_index, std::shared_ptr<void>> by_type_;
};

/// These settings are the same for all tasks of a run.
struct Settings {
  Reductions reductions;
  bool measure_reductions = false;
  bool general_method = false;
  /// The budget has a deadline, so a search that cannot be exhaustive goes on until then.
  bool has_deadline = false;
  /// The user has chosen one engine.
  bool is_alone = false;
  bool shortens = true;
  std::function<void(const Progress&)> progress;
  std::function<void(const std::string&)> notify;
  std::shared_ptr<EngineCache> cache = std::make_shared<EngineCache>();

  /// Whether an explicit search answers a task for traces by a lasso, and not by a prefix.
  bool seeks_lasso(const Task& task, const spec::Goal& goal) const {
    return !goal.never_completes && task.property().kind != Property::Kind::Invariant &&
           (task.needs_lasso(goal) || (general_method && task.wants_witness));
  }
};

/// What one run of an engine has to itself.
struct Workspace {
  Context& context;
  Workers& workers;
  const Budget& budget;
  const Settings& settings;
  /// Set if all ranks run this task together.
  Cluster* cluster = nullptr;
  /// If set, an engine that goes level by level tells its scheduler here how deep it is. kAnyDepth is no depth.
  std::atomic<Depth>* depth_reached = nullptr;
  /// If set, it is told of `stats` as they grow, for the case that the engine cannot be stopped in time.
  std::function<void(const Stats&)> publish;
  /// The engine keeps these up to date, so that they also tell of a run that is stopped.
  std::string method;
  Stats stats;
  std::optional<Witness> open_prefix;

  /// Without a depth, the engine says that it is at other work than a level.
  void report_depth(std::optional<Depth> depth) const {
    if (depth_reached != nullptr) depth_reached->store(depth.value_or(kAnyDepth), std::memory_order_relaxed);
  }
  void report_stats() const {
    if (publish) publish(stats);
  }
  void report_progress() const {
    report_depth(stats.depth);
    report_stats();
    if (settings.progress) settings.progress({stats.depth, stats.states});
  }
};

/// The ways to make a task easier, in the order in which they are applied. transform/ has the code of each.
enum class Rewrite {
  Observations,    ///< a trace with `at` ranges over a model of only the steps that are read
  Assumptions,     ///< a circuit's assumptions become `Task::assumed`
  SpentConstants,  ///< a constant that is never read again gets a fixed value
  CopiedChoices,   ///< inner traces that copy the choices of the outer ones are tried first
  Stronger,        ///< `Task::stronger` is tried first
  OpenMemories,    ///< a task without the words of large memories is tried first
  MemoryPorts,     ///< large memories become `Task::memories`
  Cone,            ///< only the cone of influence stays
  Sharing,         ///< what the premises equate becomes `Task::sharing`
};

/// A solver for tasks. An engine knows no other engine, and keeps no state, since several of its runs may go on at
/// once.
class Engine {
 public:
  virtual ~Engine() = default;

  /// The name that `--engine` takes.
  virtual std::string name() const = 0;
  virtual Fit fit(const Task& task, const Facts& facts) const = 0;
  /// The rewrites that the task is to undergo before `run` sees it. Those that do not apply are passed over.
  virtual std::vector<Rewrite> rewrites(const Task& task, Exprs& exprs) const = 0;
  /// Throws Stopped, or Error.
  virtual Evidence run(const Task& task, const Facts& facts, Workspace& workspace) const = 0;
};

using Engines = std::vector<const Engine*>;

/// Every engine, in the order in which their answers are preferred. Each build defines this.
const Engines& all_engines();

}  // namespace hypersafe::engines
